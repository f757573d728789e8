"""A service's servers and limits: each field is ROADSIGHT_<NAME> in the environment."""

from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, SecretStr, ValidationError, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from roadsight.errors import UsageError

ServiceName = Literal[
    "gateway", "ingest", "detection", "tracking", "attributes", "axles", "reid"
]
SERVICE_NAMES: tuple[ServiceName, ...] = get_args(ServiceName)
PREFIX = "ROADSIGHT_"


def default_port(name: ServiceName) -> int:
    return 7100 + SERVICE_NAMES.index(name)


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True
    )

    config: Path | None = None
    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=1, le=65535)
    metrics_port: int | None = Field(None, ge=1, le=65535)
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    store: SecretStr = SecretStr("postgresql://127.0.0.1/roadsight")
    redis: SecretStr = SecretStr("redis://127.0.0.1:6379")
    triton: str | None = None
    prefix: str = Field("roadsight", pattern=r"^[A-Za-z0-9][A-Za-z0-9-]{0,99}$")

    kafka: str = "127.0.0.1:9092"
    kafka_security: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = (
        "PLAINTEXT"
    )
    kafka_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = (
        "SCRAM-SHA-512"
    )
    kafka_username: str | None = None
    kafka_password: SecretStr | None = None
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_partitions: int = Field(12, ge=1, le=10_000)
    kafka_replicas: int = Field(1, ge=1, le=10)
    kafka_part_bytes: int = Field(900_000, ge=1000, le=1_000_000)
    kafka_fetch_wait_ms: int = Field(500, ge=1)
    kafka_session_s: float = Field(10, ge=1)
    kafka_poll_interval_s: float = Field(300, ge=1)
    video_retention_s: int = Field(900, ge=120)

    lease_s: float = Field(10, ge=2)
    thin_after_s: float = Field(30, gt=0)
    skip_after_s: float = Field(120, gt=0)
    copy_every_s: float = Field(30, gt=0)
    resend_after_s: float = Field(60, gt=0)
    link_every_s: float = Field(10, gt=0)
    upkeep_every_s: float = Field(3600, gt=0)

    ingest_address: str = f"127.0.0.1:{default_port('ingest')}"
    detection_address: str = f"127.0.0.1:{default_port('detection')}"
    tracking_address: str = f"127.0.0.1:{default_port('tracking')}"
    attributes_address: str = f"127.0.0.1:{default_port('attributes')}"
    axles_address: str = f"127.0.0.1:{default_port('axles')}"
    reid_address: str = f"127.0.0.1:{default_port('reid')}"
    gateway_address: str = f"127.0.0.1:{default_port('gateway')}"

    def address_of(self, name: ServiceName) -> str:
        return str(getattr(self, f"{name}_address"))

    @model_validator(mode="after")
    def _servers_can_be_named(self) -> Self:
        if not self.store.get_secret_value().startswith(
            ("postgresql://", "postgres://")
        ):
            raise ValueError(f"{PREFIX}STORE must be a postgresql:// URL")
        if not self.redis.get_secret_value().startswith(
            ("redis://", "rediss://", "unix://")
        ):
            raise ValueError(f"{PREFIX}REDIS must be a redis:// or rediss:// URL")
        if "SASL" in self.kafka_security and not (
            self.kafka_username and self.kafka_password
        ):
            raise ValueError(
                f"SASL needs {PREFIX}KAFKA_USERNAME and {PREFIX}KAFKA_PASSWORD"
            )
        for path in (self.kafka_ca_file, self.kafka_cert_file, self.kafka_key_file):
            if path and not path.is_file():
                raise ValueError(f"{path}: no such file")
        return self


def read_settings() -> ServiceSettings:
    try:
        return ServiceSettings()
    except ValidationError as error:
        # The error's own text holds the values, passwords among them.
        problem = error.errors()[0]
        names = [f"{PREFIX}{name}".upper() for name in problem["loc"]]
        reason = problem["msg"].removeprefix("Value error, ")
        raise UsageError(": ".join([*names, reason])) from None

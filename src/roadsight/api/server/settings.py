"""Where the server listens, and what it lets one caller ask."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from roadsight.settings import Settings


class ServerSettings(Settings):
    host: str = "127.0.0.1"
    http_port: int = Field(8080, ge=0, le=65535)
    public_url: str | None = Field(None, pattern=r"^https?://\S+$")
    trusted_proxies: str = Field("", description="Addresses or networks, with commas.")
    tls_cert: Path | None = None
    tls_key: Path | None = None
    rate_per_minute: int = Field(1200, ge=1, description="For each key and process.")
    max_upload_mb: float = Field(20, gt=0)
    max_megapixels: float = Field(50, gt=0, le=150)

    @property
    def max_upload_bytes(self) -> int:
        return round(self.max_upload_mb * 1e6)

    @model_validator(mode="after")
    def _certificate_is_whole(self) -> Self:
        if self.tls_key and not self.tls_cert:
            raise ValueError("a TLS key needs its certificate")
        for path in (self.tls_cert, self.tls_key):
            if path and not path.is_file():
                raise ValueError(f"{path}: no such file")
        return self

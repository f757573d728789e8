"""An S3 server, SeaweedFS, with the bucket `pictures`."""

import json
import signal
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import S3Store

from .programs import HOST, Program, found, free_ports


class S3(Program):
    def __init__(self, folder: Path, password: str) -> None:
        identity = {
            "name": "roadsight",
            "credentials": [{"accessKey": "roadsight", "secretKey": password}],
            "actions": ["Admin", "Read", "List", "Write"],
        }
        (folder / "keys.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("s3", "master", "volume", "filer")
        names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        options = ports | {
            "dir": ".",
            "ip": HOST,
            "ip.bind": HOST,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 16,
            "volume.max": 32,
            "s3": "true",
            "s3.ip.bind": HOST,
            "s3.config": "keys.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": "s3.sock",
            "filer.localSocket": "filer.sock",
        }
        flags = [f"-{name}={value}" for name, value in options.items()]
        command = [found("weed"), "server", *flags]
        super().__init__(command, folder / "s3.log", ports["s3.port"], cwd=folder)
        self.variables = {
            "AWS_ENDPOINT_URL": f"http://{self.address}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "roadsight",
            "AWS_SECRET_ACCESS_KEY": password,
        }
        self._bucket = S3Store(
            "pictures",
            endpoint=f"http://{self.address}",
            access_key_id="roadsight",
            secret_access_key=password,
            client_options={"allow_http": True},
            retry_config={"max_retries": 0},
        )

    def is_ready(self) -> bool:
        """The first object makes the bucket."""
        try:
            self._bucket.put("ready", b".")
        except BaseError, OSError:
            return False
        return True

    def stop(self, by: signal.Signals = signal.SIGKILL) -> int | None:
        """SIGTERM takes ten seconds."""
        return super().stop(by)

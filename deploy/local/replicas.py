"""One replica of one service, as a process."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from roadsight_services.common.health import state_at

from .programs import ROOT, Program

COMMAND = (Path(sys.executable).with_name("roadsight-service"),)
FOR_TANSU = {
    # It answers a fetch only when the wait is over, and a join after half a session.
    "ROADSIGHT_KAFKA_FETCH_WAIT_MS": "200",
    "ROADSIGHT_KAFKA_SESSION_S": "6",
}


class Replica(Program):
    def __init__(
        self,
        name: str,
        folder: Path,
        ports: Sequence[int],
        variables: Mapping[str, str],
        command: Sequence[object] = COMMAND,
    ) -> None:
        """`ports` are for gRPC and for metrics."""
        port, self.metrics_port = ports
        own = {"ROADSIGHT_PORT": str(port), "ROADSIGHT_METRICS_PORT": str(ports[1])}
        log = folder / f"{name}-{port}.log"
        super().__init__([*command, name], log, port, own | dict(variables), cwd=ROOT)

    def is_ready(self) -> bool:
        return state_at(self.address) == "ready"

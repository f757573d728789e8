"""The `roadsight-service` command: runs a service, or looks after the cluster."""

import importlib
import importlib.util
import sys

import typer

from roadsight.cli import run_app
from roadsight.cli.terminal import complain, stop_on_signal

from . import cameras, dead_letters, migrate, triton

_SERVICES = {
    "ingest": "Relay cameras' and files' packets.",
    "detection": "Decode, detect and crop.",
    "tracking": "Join detections into tracks, and keep coverage.",
    "attributes": "Pick bestshots, and recognise attributes.",
    "axles": "Count axles, and apply cross-checks.",
    "reid": "Store passages, answer searches and link journeys.",
    "gateway": "Answer for all the services at one address.",
}

app = typer.Typer(
    help="roadsight as services on Kafka. ROADSIGHT_* variables name the servers.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _serve(context: typer.Context) -> None:
    # First of all, so that a stop during the slow imports is a clean one too.
    with stop_on_signal() as stop:
        from ..common.apis import answered_by
        from ..common.logs import set_up_logs
        from ..common.service import Service
        from ..common.settings import SERVICE_NAMES, read_settings

        [name] = (each for each in SERVICE_NAMES if each == context.info_name)
        settings = read_settings()
        set_up_logs(name, settings)
        service = Service(name, settings, stop)
        with service.serving(answered_by(name)):
            importlib.import_module(f"..{name}.service", __package__).run(service)


for _name, _summary in _SERVICES.items():
    app.command(_name, help=_summary)(_serve)
app.command("status")(cameras.status)
app.add_typer(cameras.app, name="cameras")
app.add_typer(dead_letters.app, name="dead-letters")
app.command("migrate")(migrate.migrate)
app.command("triton-repository")(triton.repository)


def main() -> None:
    if not all(map(importlib.util.find_spec, ("grpc", "kafka", "pydantic_settings"))):
        complain('the services need: pip install ".[cluster]" in a clone of roadsight')
        sys.exit(1)
    run_app(app, "roadsight-service")

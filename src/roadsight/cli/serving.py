import importlib.util
import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

import roadsight
from roadsight.cli.terminal import Json, Preset, Store, print_rows, say, stop_on_signal
from roadsight.errors import RoadsightError

app = typer.Typer(rich_markup_mode=None)
keys = typer.Typer(
    no_args_is_help=True,
    help="Make, list and revoke keys to the API and the console; read the audit log.",
    rich_markup_mode=None,
)
app.add_typer(keys, name="keys")

_SERVER_LIBRARIES = (
    "fastapi",
    "fastapi_offline",
    "limits",
    "PIL",
    "python_multipart",
    "uvicorn",
)


@app.command()
def serve(
    store: Store,
    host: Annotated[
        str, Option(help="0.0.0.0 opens it to other machines.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    config: Annotated[
        Path | None,
        Option(metavar="SITE.YAML", help="For its models, settings and time zone."),
    ] = None,
    preset: Preset = None,
    public_url: Annotated[
        str | None, Option(metavar="URL", help="Where users reach it, by a proxy.")
    ] = None,
    trusted_proxies: Annotated[
        str | None,
        Option(metavar="ADDRESSES", help="Whose X-Forwarded-For is believed."),
    ] = None,
    tls_cert: Annotated[Path | None, Option(metavar="PEM", help="For HTTPS.")] = None,
    tls_key: Annotated[Path | None, Option(metavar="PEM", help="Its key.")] = None,
    rate_per_minute: Annotated[
        int | None, Option(help="Requests for each key.  [default: 1200]")
    ] = None,
    max_upload_mb: Annotated[
        float | None, Option(help="Of a picture.  [default: 20]")
    ] = None,
    max_megapixels: Annotated[
        float | None, Option(help="Of a picture.  [default: 50]")
    ] = None,
) -> None:
    """Serve a store's web console and HTTP API, until Ctrl-C."""
    if not all(map(importlib.util.find_spec, _SERVER_LIBRARIES)):
        raise RoadsightError('serve needs, in the clone: pip install ".[server]"')
    with stop_on_signal() as stop:
        roadsight.serve(
            store,
            config=config,
            preset=preset,
            stop=stop,
            host=host,
            http_port=port,
            public_url=public_url,
            trusted_proxies=trusted_proxies,
            tls_cert=tls_cert,
            tls_key=tls_key,
            rate_per_minute=rate_per_minute,
            max_upload_mb=max_upload_mb,
            max_megapixels=max_megapixels,
        )


@keys.command()
def create(
    name: Annotated[
        str, Argument(metavar="NAME", help="Whose it is, as the audit log will say.")
    ],
    store: Store,
    role: Annotated[
        Literal["counts", "viewer", "admin"],
        Option(help="counts sees no single vehicle; viewer searches; admin changes."),
    ],
    expires: Annotated[
        str, Option(metavar="LENGTH", help="Such as 12h or 365d.")
    ] = "90d",
) -> None:
    """Make a key, and print it this once."""
    print(roadsight.Keys(store).create(name, role, expires), flush=True)
    say(f"Keep it now: it cannot be shown again. It expires in {expires}.")


@keys.command("list")
def list_keys(store: Store, as_json: Json = False) -> None:
    """List the keys, without their secrets."""
    print_rows(roadsight.Keys(store).listed(), as_json)


@keys.command()
def revoke(
    key: Annotated[
        str, Argument(metavar="KEY", help="A key or its id; or a name, for all its.")
    ],
    store: Store,
    as_json: Json = False,
) -> None:
    """End a key at once, on every server."""
    print_rows(roadsight.Keys(store).revoke(key), as_json)


@keys.command()
def audit(
    store: Store,
    name: Annotated[str | None, Option(help="Only this key holder's.")] = None,
    action: Annotated[str | None, Option(help="Such as search or erase.")] = None,
    passage: Annotated[
        str | None, Option(metavar="ID", help="Only where it was shown or changed.")
    ] = None,
    limit: Annotated[int, Option(min=1)] = 100,
    as_json: Json = False,
) -> None:
    """Show who searched for, saw, exported, changed or erased what; latest first."""
    rows = roadsight.Keys(store).audit(limit, name=name, action=action, passage=passage)
    if not as_json:
        for row in rows:
            details = json.dumps(row.pop("details"), ensure_ascii=False)
            row |= {"passages": len(row["passages"]), "details": details}
    print_rows(rows, as_json)

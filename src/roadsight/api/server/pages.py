"""The files that a browser loads: all from this process, and none holds any data."""

import mimetypes
from collections.abc import Callable
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from roadsight import report

CONSOLE = Path(__file__).parent.parent / "console"
_FILES = {
    "/": CONSOLE / "index.html",
    "/docs": CONSOLE / "docs.html",
    "/console/charts.js": Path(report.__file__).parent / "templates" / "charts.js",
}


def add_to(app: FastAPI) -> None:
    # Windows' registry may call it plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    for address, path in _FILES.items():
        app.get(address, include_in_schema=False)(_sender(path))
    app.mount("/console", StaticFiles(directory=CONSOLE))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))


def _sender(path: Path) -> Callable[[], FileResponse]:
    return lambda: FileResponse(path)

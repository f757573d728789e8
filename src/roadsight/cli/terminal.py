"""Messages, tables, progress and the options that several commands share."""

import io
import json
import logging
import re
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from threading import Event
from typing import Annotated, Literal

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Store = Annotated[
    str,
    typer.Option(
        "--store",
        metavar="STORE",
        help="A folder that analyze made, or a postgresql:// address.",
    ),
]
_PASSWORD = re.compile(r"(:/+[^/\s:@]*:(?=\S*@)|password=)(?:\S*(?=@)|\S+)")
_TIME_HELP = "A time in the site's zone, or seconds into the footage."
Since = Annotated[
    str | None, typer.Option("--since", "--from", metavar="TIME", help=_TIME_HELP)
]
Until = Annotated[
    str | None, typer.Option("--until", "--to", metavar="TIME", help=_TIME_HELP)
]
Preset = Annotated[
    Literal["fast", "accurate"] | None,
    typer.Option(help="fast (the default) is bundled; accurate fetches DETR once."),
]
EitherPreset = Annotated[
    Literal["fast", "accurate"] | None,
    typer.Option(help="Makes no difference: both run the same models here."),
]
"""So that a script can give one preset to every command that runs models."""
Detector = Annotated[
    str | None,
    typer.Option(metavar="ONNX", help="Your own detector: ours, or a YOLO export."),
]
Runtime = Annotated[
    Literal["auto", "openvino", "onnxruntime"] | None,
    typer.Option(help="What runs the models."),
]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """One line, in which no name can move the cursor."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def say(text: str) -> None:
    print(printable(_PASSWORD.sub(r"\1***", text)), file=sys.stderr, flush=True)


def complain(problem: str) -> None:
    say(f"error: {problem}")


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        plain = record.levelno < logging.WARNING
        say(("" if plain else f"{record.levelname.lower()}: ") + record.getMessage())


def set_up_terminal() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    logger = logging.getLogger("roadsight")
    logger.handlers, logger.propagate = [_Handler()], False
    logger.setLevel(logging.INFO)


def print_json(document: object) -> None:
    print(json.dumps(document))


def print_rows(rows: Iterable[Mapping[str, object]], as_json: bool) -> None:
    """As JSON Lines, or as a table of the first row's keys."""
    if as_json:
        encode = json.JSONEncoder(check_circular=False).encode
        sys.stdout.writelines(f"{encode(row)}\n" for row in rows)
    elif listed := list(rows):
        print_table(list(listed[0]), (list(row.values()) for row in listed))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Never wraps or cuts a cell, so that ids and paths can be copied."""
    cells = [
        ["-" if cell is None else printable(cell) for cell in row]
        for row in (header, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths, strict=True)).rstrip())


@contextmanager
def stop_on_signal() -> Iterator[Event]:
    """The first Ctrl-C or SIGTERM asks for a stop, and the second ends the process."""
    stop = Event()

    def ask(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        stop.set()

    before = {
        each: signal.signal(each, ask) for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

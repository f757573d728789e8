from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from roadsight.cli.terminal import (
    Json,
    Preset,
    Runtime,
    complain,
    print_json,
    printable,
)
from roadsight.errors import InputError

if TYPE_CHECKING:
    from roadsight.pipeline.inspecting import Inspection

app = typer.Typer()


@app.command()
def inspect(
    images: Annotated[
        list[str], Argument(metavar="IMAGE...", help="Or folders of them.")
    ],
    evidence: Annotated[
        Path | None, Option(metavar="DIR", help="Draw each picture's wheels here.")
    ] = None,
    config: Annotated[
        Path | None, Option(help="A site.yaml, for its models and settings.")
    ] = None,
    preset: Preset = None,
    wheels: Annotated[
        str | None, Option(metavar="ONNX", help="Your own, from train wheels.")
    ] = None,
    runtime: Runtime = None,
    as_json: Json = False,
) -> None:
    """Give the attributes and axles of the vehicle in each picture."""
    from roadsight.api.inspecting import Inspector
    from roadsight.files import expanded, pictures_in

    inspector = Inspector(preset, config=config, wheels=wheels, runtime=runtime)
    names = [name for each in expanded(images) for name in pictures_in(each)]
    drawings = [evidence and evidence / each for each in _drawing_names(names)]

    def look(name: str, drawing: Path | None) -> Inspection | InputError:
        try:
            return inspector.inspect(name, drawing)
        except InputError as error:
            return error

    failed = False
    pool = ThreadPoolExecutor(cpu_count())
    try:
        results = pool.map(look, names, drawings)
        for name, drawing, found in zip(names, drawings, results, strict=True):
            if isinstance(found, InputError):
                complain(str(found))
                failed = True
            elif as_json:
                drawn = {"evidence": str(drawing)} if drawing else {}
                print_json({"image": name} | found.as_json() | drawn)
            else:
                _print(name, found, drawing)
    finally:
        pool.shutdown(cancel_futures=True)
    raise typer.Exit(int(failed))


def _drawing_names(images: Sequence[str]) -> list[str]:
    """Never a picture's own name, nor the same for two."""
    seen: dict[str, int] = {}
    names = []
    for stem in (Path(image).stem for image in images):
        count = seen[stem.casefold()] = seen.get(stem.casefold(), 0) + 1
        names.append(f"{stem}.evidence{count if count > 1 else ''}.jpg")
    return names


def _print(name: str, found: Inspection, drawing: Path | None) -> None:
    from roadsight.report.wording import change_in_words, outputs_in_words

    passage = found.passage
    lines = [
        *(
            [found.reason]
            if found.reason
            else outputs_in_words(passage.attributes, passage.axles)
        ),
        *(f"cross-check: {change_in_words(each)}" for each in passage.changes),
        *([f"evidence: {drawing}"] if drawing else []),
    ]
    print(printable(name), *map(printable, lines), sep="\n  ")

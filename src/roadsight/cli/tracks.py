from pathlib import Path
from typing import Annotated

import typer

from roadsight.cli.terminal import Json, complain, print_json, printable
from roadsight.errors import RoadsightError, UsageError


def track(
    sequences: Annotated[
        list[str],
        typer.Argument(
            metavar="SEQUENCE...", help="Folders with det.txt and seqinfo.ini."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets <name>.txt for each.")],
    step: Annotated[
        int, typer.Option(min=1, metavar="N", help="See only frames 1, 1+N, ...")
    ] = 1,
    config: Annotated[
        Path | None, typer.Option(help="A site.yaml, for its tracker settings.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Track detections that are given in the MOT format."""
    from roadsight.files import expanded
    from roadsight.tracking import track_sequence, write_mot

    settings = None
    if config is not None:
        from roadsight.pipeline.site import read_site

        settings = read_site(config).tracker
    folders: dict[Path, Path] = {}
    for folder in map(Path, expanded(sequences)):
        target = out / f"{folder.resolve().name}.txt"
        if folders.setdefault(target, folder).resolve() != folder.resolve():
            raise UsageError(
                f"{folders[target]} and {folder} would both write {target}"
            )
    failed = False
    for target, folder in folders.items():
        try:
            rows = track_sequence(folder, step, settings)
            write_mot(target, rows)
        except RoadsightError as error:
            complain(str(error))
            failed = True
            continue
        count = len(set(rows[:, 1]))
        if as_json:
            print_json({"sequence": str(folder), "tracks": count, "file": str(target)})
        else:
            print(printable(f"{target}: {count} tracks"))
    raise typer.Exit(int(failed))

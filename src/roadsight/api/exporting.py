"""`export`: a store as CSV, Parquet or Excel."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from roadsight.api.arguments import Moment, PathLike, Values, known_names
from roadsight.api.counting import Length, recounted, studies
from roadsight.errors import UsageError
from roadsight.events import KINDS
from roadsight.report import sheets

if TYPE_CHECKING:
    from roadsight.pipeline.site import Site

Format = Literal["csv", "parquet", "xlsx"]
_WRITERS = {"csv": sheets.write_csv, "parquet": sheets.write_parquet}


def export(
    store: PathLike,
    out: PathLike,
    *,
    format: Format | None = None,
    table: Values = (),
    config: "PathLike | Site | None" = None,
    camera: Values = (),
    bin: Length = "15m",
    since: Moment | None = None,
    until: Moment | None = None,
) -> list[Path]:
    """Returns the files written. `out` is a workbook (.xlsx); one table (.csv or
    .parquet), which is `table`, else the one that it is named for, else passages; or a
    folder for all the tables."""
    target = Path(out)
    names = known_names(table, sheets.TABLES, "table")
    suffix = "" if target.is_dir() else target.suffix.lower().removeprefix(".")
    if suffix and (suffix not in (*_WRITERS, "xlsx") or format not in (None, suffix)):
        raise UsageError(
            f"{out}: name a folder, "
            f"or a file that ends in .{format or 'csv, .parquet or .xlsx'}"
        )
    if suffix in _WRITERS and len(names) > 1:
        raise UsageError(f"{out} holds one table; name a folder for several")
    kind = suffix or format or "csv"
    if suffix in _WRITERS:
        named = (
            target.stem.lower() if target.stem.lower() in sheets.TABLES else "passages"
        )
        paths = {names[0] if names else named: target}
    else:
        paths = {name: target / f"{name}.{kind}" for name in names or sheets.TABLES}
    with recounted(store, config) as opened:
        found = studies(opened, KINDS, True, camera, bin, since, until)
        if kind == "xlsx":
            from roadsight.report.workbook import write_workbook

            # Counts and movements are laid out on sheets of their own.
            flat = [name for name in paths if name not in ("counts", "movements")]
            workbook = target if suffix else target / "counts.xlsx"
            write_workbook(
                workbook, found, (sheets.table(name, opened, found) for name in flat)
            )
            return [workbook]
        for name, path in paths.items():
            _WRITERS[kind](path, sheets.table(name, opened, found))
    return list(paths.values())

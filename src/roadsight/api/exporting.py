"""`export`: a store as CSV, Parquet or Excel."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from roadsight.api.arguments import (
    Moment,
    PathLike,
    Values,
    find_passage,
    known_names,
    listed,
)
from roadsight.api.counting import Length, recounted, studies
from roadsight.api.journeys import link_latest
from roadsight.errors import InputError, StoreError, UsageError
from roadsight.events import KINDS
from roadsight.passages import Passage, iso_time
from roadsight.report import sheets
from roadsight.store import Store

if TYPE_CHECKING:
    from roadsight.pipeline.site import Site

log = logging.getLogger(__name__)

Format = Literal["csv", "parquet", "xlsx"]
_WRITERS = {"csv": sheets.write_csv, "parquet": sheets.write_parquet}


def export(
    store: PathLike,
    out: PathLike,
    *,
    format: Format | None = None,
    table: Values = (),
    config: PathLike | Site | None = None,
    camera: Values = (),
    bin: Length = "15m",
    since: Moment | None = None,
    until: Moment | None = None,
    evidence: bool = False,
    passage: Values = (),
) -> list[Path]:
    """Returns the files written. `out` is a workbook (.xlsx); one table (.csv or
    .parquet), which is `table`, else the one that it is named for, else passages; or a
    folder for all the tables.

    `evidence` adds a picture of each passage's bestshots, wheels and outputs, in a
    folder that is returned last. With `passage` ids, only their evidence is written.
    """
    target = Path(out)
    if ids := listed(passage):
        if target.suffix and not target.is_dir():
            raise UsageError(f"{out}: name a folder for the evidence of passages")
        with recounted(store, config) as opened:
            chosen = [find_passage(opened, each) for each in ids]
            for each in chosen:
                if not each.bestshots:
                    raise InputError(f"passage {each.id} has no pictures")
            return _write_evidence(target / "evidence", opened, chosen)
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
        if "journeys" in paths:
            link_latest(opened)
        if kind == "xlsx":
            from roadsight.report.workbook import write_workbook

            # Counts and movements are laid out on sheets of their own.
            flat = [name for name in paths if name not in ("counts", "movements")]
            workbook = target if suffix else target / "counts.xlsx"
            write_workbook(
                workbook, found, (sheets.table(name, opened, found) for name in flat)
            )
            written = [workbook]
        else:
            for name, path in paths.items():
                _WRITERS[kind](path, sheets.table(name, opened, found))
            written = list(paths.values())
        if evidence:
            beside = target.with_name(f"{target.stem}-evidence") if suffix else None
            folder = beside or target / "evidence"
            passages = (
                each for study in found for each, _ in sheets.passages_of(opened, study)
            )
            written += [folder] if _write_evidence(folder, opened, passages) else []
    return written


def _write_evidence(
    folder: Path, store: Store, passages: Iterable[Passage]
) -> list[Path]:
    from roadsight.report.evidence import write_evidence

    def picture(image: str | None) -> bytes | None:
        try:
            return store.picture(image) if image else None
        except StoreError as error:
            log.warning("%s", error)
            return None

    paths = []
    for passage in passages:
        if passage.bestshots:
            paths.append(folder / f"{passage.id}.jpg")
            jpegs = [picture(shot.image) for shot in passage.bestshots]
            seen = iso_time(passage.time_at(passage.first_seen_s))
            when = seen or f"{passage.first_seen_s:.1f} s"
            title = f"{passage.id}, {passage.camera}, {when}"
            write_evidence(paths[-1], title, passage, jpegs)
    if not paths:
        log.warning("No passage has pictures, so there is no evidence")
    return paths

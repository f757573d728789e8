"""An Excel workbook, laid out as a turning count is delivered."""

import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from roadsight.drafts import write_whole
from roadsight.errors import UsageError
from roadsight.events import Series
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.report.sheets import Table
from roadsight.traffic.bins import HOUR_S
from roadsight.traffic.counts import QUARTER_S, Peak, Study

MAX_ROWS = 1_048_575
_MOST_PRINTED_COLUMNS = 20
_BOLD = Font("Calibri", 11, bold=True)
_STYLES: dict[str, dict[str, Any]] = {
    "": {},
    "title": {"font": Font("Calibri", 14, bold=True)},
    "bold": {"font": _BOLD},
    "header": {
        "font": Font("Calibri", 11, bold=True, color="FFFFFF"),
        "fill": PatternFill("solid", fgColor="14202E"),
        "alignment": Alignment(horizontal="center"),
    },
    "total": {"font": _BOLD, "fill": PatternFill("solid", fgColor="E4E9F0")},
    "peak": {"fill": PatternFill("solid", fgColor="FFF2C2")},
    "partial": {"font": Font("Calibri", 11, italic=True, color="A33A00")},
}
_NOTES = (
    "Counted by roadsight from video. People on foot are not counted.",
    "Coverage is the share of a bin that was analysed. Counts are not scaled up, "
    "and an empty cell is unknown, not zero.",
    "An unassigned vehicle was not followed through. One that was only seen leaving "
    "(from ?) is not in the junction's total.",
)


class _Sheet:
    def __init__(
        self, book: Workbook, title: str, widths: Sequence[float], frozen: str | None
    ) -> None:
        title = re.sub(r"[\[\]:*?/\\']", "_", title)
        self._sheet: Any = book.create_sheet(
            title if len(title) <= 29 else f"{title[:22]}~{title[-6:]}"
        )
        self._sheet.freeze_panes = frozen
        self._sheet.page_setup.orientation = "landscape"
        if len(widths) < _MOST_PRINTED_COLUMNS:
            self._sheet.sheet_properties.pageSetUpPr.fitToPage = True
            self._sheet.page_setup.fitToHeight = 0
        for number, width in enumerate(widths, 1):
            self._sheet.column_dimensions[get_column_letter(number)].width = width
        self.rows = 0

    def add(
        self, values: Iterable[object], style: str = "", share_at: int | None = None
    ) -> None:
        self.rows += 1
        if self.rows > MAX_ROWS:
            raise UsageError(
                "too many rows for Excel: give --since and --until, or take Parquet"
            )
        self._sheet.append(
            [
                self._cell(value, style, index == share_at)
                for index, value in enumerate(values)
            ]
        )

    def merge(self, first_column: int, count: int) -> None:
        ends = (
            get_column_letter(each) for each in (first_column, first_column + count - 1)
        )
        self._sheet.merged_cells.add(":".join(f"{each}{self.rows}" for each in ends))

    def _cell(self, value: Any, style: str, is_share: bool) -> Any:
        if not (style or is_share or isinstance(value, str | datetime)):
            return value
        if isinstance(value, str):
            value = ILLEGAL_CHARACTERS_RE.sub("\N{REPLACEMENT CHARACTER}", value)
        cell = WriteOnlyCell(
            self._sheet,
            value.replace(tzinfo=None) if isinstance(value, datetime) else value,
        )
        if isinstance(value, str):
            cell.data_type = "s"  # Else text that starts with = would be a formula.
        elif isinstance(value, datetime):
            cell.number_format = "yyyy-mm-dd hh:mm:ss"
        elif is_share:
            cell.number_format = "0%"
        for name, setting in _STYLES[style].items():
            setattr(cell, name, setting)
        return cell


def write_workbook(
    path: Path, studies: Sequence[Study], tables: Iterable[Table]
) -> None:
    book, content = Workbook(write_only=True), io.BytesIO()
    try:
        _fill(book, studies, tables)
        # A save that fails leaves its archive open, to complain when it is collected.
        book.save(content)
    finally:
        # So does a sheet that is left unfinished.
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            if not sheet.closed:
                with suppress(OSError):
                    sheet.close()
    write_whole(path, content.getvalue())


def _fill(book: Workbook, studies: Sequence[Study], tables: Iterable[Table]) -> None:
    summary = _Sheet(book, "Summary", [34, *[13] * 12], None)
    summary.add(["Traffic count"], "title")
    for note in _NOTES:
        summary.add([note])
    for study in studies:
        _summarise(summary, study)
        for kind in ("turn", "line"):
            if study.series(kind) and len(study.bins):
                _lay_out(book, study, kind)
    for table in tables:
        widths = [
            20 if kind in ("time", "text") else 12 for kind in table.columns.values()
        ]
        sheet = _Sheet(book, table.name.capitalize(), widths, "A2")
        sheet.add(table.columns, "header")
        for row in table.rows:
            sheet.add(
                datetime.fromisoformat(row[name])
                if kind == "time" and row[name]
                else row[name]
                for name, kind in table.columns.items()
            )


def _edges(study: Study) -> list[datetime | timedelta]:
    pairs = zip(study.bins.times(), study.bins.edges_s.tolist(), strict=True)
    return [time or timedelta(seconds=edge_s) for time, edge_s in pairs]


def _summarise(sheet: _Sheet, study: Study) -> None:
    edges, bins = _edges(study), study.bins
    sheet.add([])
    sheet.add([study.camera], "title")
    ends = (
        f"{each:%Y-%m-%d %H:%M}" if isinstance(each, datetime) else str(each)
        for each in (edges[0], edges[-1])
    )
    sheet.add(["Period", f"{' to '.join(ends)} ({bins.zone or 'undated'})"])
    if not len(bins):
        return
    sheet.add(
        ["Coverage", float(np.average(bins.coverage, weights=np.diff(bins.edges_s)))],
        share_at=1,
    )
    for row in study.peak_rows():
        start = (
            row["start"][:16].replace("T", " ")
            if row["start"]
            else timedelta(seconds=row["start_s"])
        )
        facts = (
            f"from {start}: {row['volume']} vehicles, factor {row['peak_hour_factor']}"
        )
        sheet.add([f"Peak hour, {row['line'] or 'junction'}", facts])
    sheet.add(["", *VEHICLE_CLASSES, "total"], "header")
    for series in (*study.series("turn"), *study.series("line")):
        sheet.add([series.label, *_with_total(study.counts(series).sum(axis=0))])


def _with_total(counts: Array) -> list[int]:
    return [*counts.tolist(), int(counts.sum())]


def _lay_out(book: Workbook, study: Study, kind: str) -> None:
    """A row for each bin, and a block of classes for each movement or direction."""
    series, bins = study.series(kind), study.bins
    summed = study.entering() if kind == "turn" else series
    block = len(VEHICLE_CLASSES) + 1
    title = f"{study.camera} {'turns' if kind == 'turn' else 'lines'}"
    sheet = _Sheet(book, title, [20, 20, 10, 9, *[10.5] * block * len(series)], "E4")
    sheet.add(
        [f"{study.camera}: {'turning movements' if kind == 'turn' else 'lines'}"],
        "title",
    )
    gap = [None] * (block - 1)
    sheet.add(
        [None] * 4 + [cell for each in series for cell in (each.label, *gap)], "header"
    )
    for index in range(len(series)):
        sheet.merge(5 + index * block, block)
    sheet.add(
        ["start", "end", "coverage", "all", *[*VEHICLE_CLASSES, "total"] * len(series)],
        "header",
    )

    def cells(counts: dict[Series, Array]) -> list[int]:
        total = sum(int(counts[each].sum()) for each in summed)
        return [total, *(cell for each in series for cell in _with_total(counts[each]))]

    counts = {each: study.counts(each) for each in series}
    peaks, edges = study.peaks(summed), _edges(study)
    for index, coverage in enumerate(bins.coverage.tolist()):
        row = cells({each: counts[each][index] for each in series})
        in_peak = any(
            0 <= bins.edges_s[index] - peak.start_s < HOUR_S for peak in peaks
        )
        style = "partial" if coverage < 0.995 else "peak" if in_peak else ""
        known = row if coverage or any(row) else []
        sheet.add([edges[index], edges[index + 1], coverage, *known], style, share_at=2)
    sheet.add(
        [
            "Total",
            None,
            None,
            *cells({each: counts[each].sum(axis=0) for each in series}),
        ],
        "total",
    )
    for peak in peaks:
        sheet.add([])
        sheet.add(
            [
                "Peak hour",
                peak.start or timedelta(seconds=peak.start_s),
                None,
                *cells(_in_hour(study, series, peak)),
            ],
            "total",
        )
        sheet.add(["Peak hour factor", None, None, peak.factor], "bold")


def _in_hour(study: Study, series: Sequence[Series], peak: Peak) -> dict[Series, Array]:
    hour = study.timeline.between(
        np.array([peak.start_s, peak.start_s + 4 * QUARTER_S])
    )
    return {each: study.counts(each, hour)[0] for each in series}

"""Times counts over a month of a busy junction, and the recount of a day of it.

Run it from the project's folder: python -m benchmarks.counting
"""

import argparse
import shutil
import tempfile
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np

import roadsight
from benchmarks.timing import command, timed
from roadsight.api.redrawing import apply_site
from roadsight.report.folder import write_overview
from roadsight.store import event_rows
from tests.junction import DRAWN, MOVEMENTS, drive, fill, site
from tests.passages import START, put

A_DAY, DAYS = 30_000, 30


def make_day(folder):
    random = np.random.default_rng(0)
    ways = random.choice(MOVEMENTS, A_DAY)
    times_s = np.sort(random.uniform(0, 86_380, A_DAY))
    driven = {way["name"]: drive(way["from"], way["to"]) for way in MOVEMENTS}
    paths = [
        np.add(driven[way["name"]], (time_s, 0, 0, 0, 0, 0))
        for way, time_s in zip(ways, times_s, strict=True)
    ]
    shares = [0.8, 0.1, 0.08, 0.02]
    classes = random.choice(["car", "van", "truck", "bus"], A_DAY, p=shares)
    fill(folder, paths, drawn={}, classes=classes.tolist(), duration_s=86_400)


def make_month(folder, day):
    """The day's counts on each of 30. Counting reads no passage, so none is stored."""
    with (
        roadsight.open_store(day) as first,
        roadsight.open_store(folder, create=True) as store,
    ):
        [recording] = first.recordings()
        with first.database.transaction() as sql:
            events = event_rows.unowned(sql, 1, [])
        for index in range(DAYS):
            start = START + timedelta(days=index)
            put(store, replace(recording, id=f"day{index}", start=start), [])
            with store.database.transaction(write=True) as sql:
                event_rows.adopt(sql, index + 1, events)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="A folder for the stores, to reuse.")
    parser.add_argument("--export", action="store_true", help="Time that too.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kept, day = options.keep or Path(scratch), Path(scratch, "recounted")
        if not (kept / "day").exists():
            make_day(kept / "day")
        shutil.copytree(kept / "day", day)
        with roadsight.open_store(day) as store:
            timed("recount a day", partial(apply_site, store, site(**DRAWN)))
            timed(
                "  then its report and passages.jsonl", partial(write_overview, store)
            )
        for out in ("study.xlsx", "tables") if options.export else ():
            export = command("export", "--store", day, "--out", day / out)
            timed(f"export a day to {out}", export)
        if not (month := kept / "month").exists():
            make_month(month, day)
        for length in ("15m", "1h"):
            counts = partial(roadsight.counts, month, bin=length)
            timed(f"a month in {length} bins, API", counts)
            counts = command("counts", "--store", month, "--bin", length, "--json")
            timed("  the command", counts)


if __name__ == "__main__":
    main()

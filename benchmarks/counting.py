"""Times counts over a month of a busy junction, and the recount of a day of it.

Run it from the project's folder: python -m benchmarks.counting
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np

import roadsight
from tests.junction import DRAWN, MOVEMENTS, drive, fill, site
from tests.passages import START, put

A_DAY, DAYS = 30_000, 30


def timed(title, work):
    began = time.perf_counter()
    work()
    print(f"{title}: {time.perf_counter() - began:.2f} s", flush=True)


def command(*arguments):
    program = [sys.executable, "-m", "roadsight", *arguments]
    return lambda: subprocess.run(program, check=True, capture_output=True)


random = np.random.default_rng(0)
ways = random.choice(MOVEMENTS, A_DAY)
times_s = np.sort(random.uniform(0, 86_380, A_DAY))
paths = [
    drive(way["from"], way["to"], at) for way, at in zip(ways, times_s, strict=True)
]
classes = random.choice(["car", "van", "truck", "bus"], A_DAY, p=[0.8, 0.1, 0.08, 0.02])
with tempfile.TemporaryDirectory() as scratch:
    day, month = Path(scratch, "day"), Path(scratch, "month")
    fill(day, paths, drawn={}, classes=classes.tolist(), duration_s=86_400)
    timed("recount a day", lambda: roadsight.counts(day, config=site(**DRAWN)))
    for out in ("study.xlsx", "tables"):
        timed(
            f"export a day to {out}",
            command("export", "--store", day, "--out", day / out),
        )
    with (
        roadsight.open_store(day) as first,
        roadsight.open_store(month, create=True) as store,
    ):
        [recording] = first.recordings()
        passages = [replace(each, path=each.path[:2]) for each in first.passages()]
        for index in range(DAYS):
            start = START + timedelta(days=index)
            put(store, replace(recording, id=f"day{index}", start=start), passages)
    for length in ("15m", "1h"):
        timed(
            f"a month in {length} bins, API",
            partial(roadsight.counts, month, bin=length),
        )
        timed(
            "  the command",
            command("counts", "--store", month, "--bin", length, "--json"),
        )

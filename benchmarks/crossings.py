"""Simulated crossings and speeds, one by one: python benchmarks/crossings.py [SEED...]

Speeds are set against the true speed at the line, where traffic does not stop.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

import roadsight
from roadsight.evaluation.crossings import paired, score_crossings
from roadsight.simulation import simulate

DURATION_S = 120


def score(made, store):
    """The crossings' counts, and each speed's error as a share."""
    total, errors = Counter(), []
    for camera, truth in made.passages.items():
        passages = list(store.passages(roadsight.Filters(cameras=[camera])))
        found = [each for one in passages for each in one.crossings]
        speeds = [one.measures.speed_kmh for one in passages for _ in one.crossings]
        true = [each for one in truth for each in one.crossings]
        counts = score_crossings(found, true, DURATION_S)
        print(f"{camera}: {dict(counts)}", flush=True)
        total.update(counts)
        errors += [
            speeds[row] / true[column].speed_kmh - 1
            for row, column in paired(found, true).items()
            if camera != "junction" and speeds[row] is not None
        ]
    return total, errors


def report(total, errors):
    wrong = (total["missed"] + total["extra"]) / (total["matched"] + total["missed"])
    print(f"{dict(total)}: {wrong:.1%} missed or extra")
    print(
        f"{len(errors)} speeds: mean error {np.mean(errors):+.1%}, median size "
        f"{np.median(np.abs(errors)):.1%}, "
        f"{np.mean(np.abs(errors) <= 0.03):.0%} within 3%"
    )


if __name__ == "__main__":
    all_counts, all_errors = Counter(), []
    for seed in map(int, sys.argv[1:] or ["21"]):
        with tempfile.TemporaryDirectory() as folder:
            made = simulate(Path(folder), seed=seed, duration_s=DURATION_S)
            roadsight.analyze(out=folder, config=made.site_file)
            with roadsight.open_store(folder) as store:
                counts, errors = score(made, store)
        all_counts.update(counts)
        all_errors += errors
    report(all_counts, all_errors)

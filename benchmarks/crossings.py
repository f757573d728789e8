"""Simulated crossings and speeds, one by one: python benchmarks/crossings.py [SEED...]"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import roadsight
from roadsight.evaluation.crossings import score_crossings
from roadsight.simulation import simulate

DURATION_S = 120

total = Counter()
for seed in map(int, sys.argv[1:] or ["21", "22"]):
    with tempfile.TemporaryDirectory() as folder:
        made = simulate(Path(folder), seed=seed, duration_s=DURATION_S)
        roadsight.analyze(out=folder, config=made.site_file)
        with roadsight.open_store(folder) as store:
            for camera, truth in made.passages.items():
                passages = store.passages(roadsight.Filters(cameras=[camera]))
                found = [each for one in passages for each in one.crossings]
                true = [each for one in truth for each in one.crossings]
                counts = score_crossings(found, true, DURATION_S)
                print(f"seed {seed}, {camera}: {dict(counts)}", flush=True)
                total.update(counts)
wrong = (total["missed"] + total["extra"]) / (total["matched"] + total["missed"])
print(f"{dict(total)}: {wrong:.1%} missed or extra")

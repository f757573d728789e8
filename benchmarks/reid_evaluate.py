"""Times `reid evaluate` at the size of Market-1501, on random vectors."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

with tempfile.TemporaryDirectory() as folder:
    random = np.random.default_rng(0)
    command = [sys.executable, "-m", "roadsight", "reid", "evaluate"]
    for name, count in (("query", 3368), ("gallery", 19_732)):
        labels = random.integers(0, (750, 6), (count, 2))
        rows = (
            f"{identity},{name}/{identity}_c{camera}s1_{row}.jpg\n"
            for row, (identity, camera) in enumerate(labels)
        )
        Path(folder, f"{name}.csv").write_text("".join(rows))
        with h5py.File(Path(folder, f"{name}.h5"), "w") as file:
            file["emb"] = random.standard_normal((count, 128), np.float32)
        command += [f"--{name}_dataset={name}.csv", f"--{name}_embeddings={name}.h5"]
    times_s = []
    for _ in range(3):
        began = time.perf_counter()
        subprocess.run([*command, "--excluder=market1501"], cwd=folder, check=True)
        times_s.append(time.perf_counter() - began)
    print(f"median of 3: {statistics.median(times_s):.2f} s, start-up included")

"""Times searches over HTTP from several clients at once, against `roadsight serve`.

Build the store with benchmarks.search, then, from the project's folder:

    python -m benchmarks.serving STORE

Each search is by a passage, takes 20 matches with their probabilities, and is written
to the audit log. Each client sends the next as soon as it has a reply.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import httpx2
import numpy as np
import psutil

import roadsight
from benchmarks.search import LIMIT, MIDNIGHT
from tests.journeys.city import CALIBRATION

CASES = {
    "no filter": {},
    "a camera": {"camera": "camera 3"},
    "the last day": {"since": (MIDNIGHT + timedelta(9)).isoformat()},
    "a camera and a colour": {"camera": "camera 3", "colour": "red"},
}


@contextmanager
def server(store):
    """Gives its process and its address."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "net.json").write_text(CALIBRATION.model_dump_json())
        command = [sys.executable, "-m", "roadsight", "serve", "--store", store]
        command += ["--port", "0", "--rate-per-minute", "1000000"]
        variables = os.environ | {"ROADSIGHT_CALIBRATIONS": folder}
        with subprocess.Popen(command, env=variables, stderr=-1, text=True) as process:
            try:
                said = process.stderr.readline()
                if not (address := re.search(r"http://\S+", said)):
                    sys.exit(said)
                yield psutil.Process(process.pid), address[0]
            finally:
                process.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--clients", type=int, default=4)
    parser.add_argument("--searches", type=int, default=120, help="Of each kind.")
    options = parser.parse_args()
    with roadsight.open_store(options.store) as store:
        # The server would else spend the run on linking these made-up passages.
        store.mark_linked(store.minutes())
        sought = store.ids("", options.searches)
        print(
            f"{store.count(roadsight.Filters()):,} passages, {options.clients} clients"
        )
    key = roadsight.Keys(options.store).create("benchmark", "admin", "1h")
    with (
        server(options.store) as (process, address),
        httpx2.Client(timeout=120, trust_env=False) as client,
        ThreadPoolExecutor(options.clients) as clients,
    ):
        client.headers["Authorization"] = f"Bearer {key}"

        def search_ms(asked):
            began = time.perf_counter()
            reply = client.post(f"{address}v1/search", json=asked | {"limit": LIMIT})
            took_ms = 1000 * (time.perf_counter() - began)
            assert reply.json()["matches"][-1]["match_probability"] is not None
            return took_ms

        search_ms({"passage": sought[0]})
        print(f"{'ms':24} median    p95  server CPU")
        for name, filters in CASES.items():
            began_s = sum(process.cpu_times()[:2])
            asked = [filters | {"passage": each} for each in sought]
            median, p95 = np.percentile(list(clients.map(search_ms, asked)), [50, 95])
            used_ms = 1000 * (sum(process.cpu_times()[:2]) - began_s) / len(sought)
            print(f"{name:24} {median:6.0f} {p95:6.0f} {used_ms:11.0f}", flush=True)


if __name__ == "__main__":
    main()

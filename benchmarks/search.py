"""Times searches of simulated passages under each kind of filter, with their recall.

From the project's folder, with `folder` or `postgres`:
    python -m benchmarks.search build postgres DIR    # minutes, once
    python -m benchmarks.search time postgres DIR
"""

import argparse
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

import roadsight
from benchmarks.timing import command, cpu_s, timed
from deploy.local.servers import Postgres
from roadsight import Filters
from roadsight.records import BODY_TYPES, COLOURS, Attribute
from roadsight.store import FolderStore
from roadsight.store.partitions import index_closed
from tests.passages import START, passage, recording

SIZE, CAMERAS, LIMIT, QUERIES, BATCH = 128, 10, 20, 100, 2000
WARM_UP = 10
MIDNIGHT = START.replace(hour=0) - timedelta(days=400)
TYPES, PAINTS = BODY_TYPES[:10], COLOURS[:10]


class Traffic:
    """A descriptor is the sum of a type's, a colour's, one of 500 models' and the
    vehicle's own, in dimensions of falling weight, as a trained net's are."""

    def __init__(self, count, seed):
        world, random = np.random.default_rng(0), np.random.default_rng(seed)
        self.models = random.integers(500, size=count)
        self.types = self.models % len(TYPES)
        self.paints = random.integers(len(PAINTS), size=count)
        self.cameras = random.integers(CAMERAS, size=count)
        self.vectors = random.standard_normal((count, SIZE), np.float32)
        for kinds in (self.types, self.paints, self.models):
            self.vectors += 0.7 * world.standard_normal((500, SIZE), np.float32)[kinds]
        self.vectors /= np.sqrt(np.arange(4, SIZE + 4, dtype=np.float32))
        self.vectors = self.vectors @ np.linalg.qr(
            world.normal(size=(SIZE, SIZE))
        ).Q.astype("f4")
        self.vectors /= np.linalg.norm(self.vectors, axis=1, keepdims=True)


def fill(store, traffic, days):
    count = len(traffic.vectors)
    recordings = [
        recording(f"camera {n}", MIDNIGHT, days * 86_400, id=f"r{n}")
        for n in range(CAMERAS)
    ]
    writers = [store.begin(each, []) for each in recordings]
    for first in range(0, count, BATCH):
        numbers = np.arange(first, min(count, first + BATCH))
        for camera, (of, writer) in enumerate(zip(recordings, writers, strict=True)):
            model = passage(of, 0, bestshots=())
            batch = [
                replace(
                    model,
                    first_seen_s=(time_s := number * days * 86_400 / count),
                    last_seen_s=time_s + 0.5,
                    id=f"{number * 2654435761 % 2**32:08x}{number:08x}",
                    attributes={
                        "body_type": Attribute(TYPES[traffic.types[number]], 0.9),
                        "colour": Attribute(PAINTS[traffic.paints[number]], 0.9),
                    },
                    descriptor=traffic.vectors[number],
                )
                for number in numbers[traffic.cameras[numbers] == camera].tolist()
            ]
            writer.save(of, batch, None)


def cases(traffic, days, body_type, paint):
    """Filters for a query of this type and colour, and the rows that pass them."""
    other_type, other_paint = (body_type + 1) % len(TYPES), (paint + 1) % len(PAINTS)
    here, count = traffic.cameras == 3, len(traffic.vectors)
    tenth = MIDNIGHT + timedelta(days * 0.9)
    return {
        "none": (Filters(), slice(None)),
        "a camera (10%)": (Filters(cameras=["camera 3"]), here),
        "a time (10%)": (Filters(since=tenth), np.arange(count) >= 0.9 * count),
        "a camera and a colour (1%)": (
            Filters(cameras=["camera 3"], colours=[PAINTS[paint]]),
            here & (traffic.paints == paint),
        ),
        "an unlike type (10%)": (
            Filters(body_types=[TYPES[other_type]]),
            traffic.types == other_type,
        ),
        "an unlike colour (10%)": (
            Filters(colours=[PAINTS[other_paint]]),
            traffic.paints == other_paint,
        ),
    }


def measure(title, nearest, traffic, days):
    queries = Traffic(QUERIES, seed=2)
    wanted = defaultdict(list)
    numbers = np.arange(len(traffic.vectors))
    for index, query in enumerate(queries.vectors):
        cosines = traffic.vectors @ query
        kinds = queries.types[index], queries.paints[index]
        for name, (filters, rows) in cases(traffic, days, *kinds).items():
            best = numbers[rows][np.argpartition(-cosines[rows], LIMIT)[:LIMIT]]
            wanted[name].append((query, filters, {f"{each:08x}" for each in best}))
    print(f"{title:32} median   p95  CPU ms  recall@{LIMIT}")
    for name, asked in wanted.items():
        for query, filters, _ in asked[:WARM_UP]:
            nearest(-query, "net", filters, LIMIT)
        times_ms, hits, began_cpu_s = [], 0, cpu_s()
        for query, filters, truth in asked:
            began = time.perf_counter()
            matches = nearest(query, "net", filters, LIMIT)
            times_ms.append(1000 * (time.perf_counter() - began))
            hits += sum(each.passage.id[8:] in truth for each in matches)
        used_ms = 1000 * (cpu_s() - began_cpu_s) / QUERIES
        median, p95 = np.percentile(times_ms, [50, 95])
        recall = hits / LIMIT / QUERIES
        print(f"  {name:30} {median:6.0f} {p95:5.0f} {used_ms:7.0f}  {recall:.3f}")


def build(store, traffic, days):
    timed("write", lambda: fill(store, traffic, days))
    if isinstance(store, FolderStore):
        timed("index", store.index)
        return
    # The last day stands for today, which has no index yet.
    today_s = (MIDNIGHT + timedelta(days - 0.5)).timestamp()
    with store.database.session() as sql:
        timed("index", lambda: index_closed(sql, today_s))
        sql.run("VACUUM ANALYZE")


def time_searches(store, location, traffic, days):
    measure("in an open store", store.nearest, traffic, days)
    first = next(store.passages(limit=1)).id
    for option, value in (("--passage", first), ("--colour", "red")):
        search = command("search", "--store", location, option, value)
        timed(f"the command, with {option}", search)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["build", "time"])
    parser.add_argument("kind", choices=["folder", "postgres"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--passages", type=int, default=1_000_000)
    parser.add_argument("--days", type=int, default=10)
    options = parser.parse_args()
    traffic = Traffic(options.passages, seed=1)
    with ExitStack() as stack:
        location = options.folder.resolve()
        location.mkdir(parents=True, exist_ok=True)
        if options.kind == "postgres":
            server = Postgres(location, "search", shared_buffers="2GB")
            location = stack.enter_context(server).url()
        store = stack.enter_context(roadsight.open_store(location, create=True))
        count = store.count(Filters())
        if count != (options.step == "time") * options.passages:
            parser.error(f"{options.folder} holds {count} passages")
        if options.step == "build":
            build(store, traffic, options.days)
        else:
            time_searches(store, location, traffic, options.days)


if __name__ == "__main__":
    main()

"""A simulated junction, an hour long and cut into four files, counted by movement.

python benchmarks/junction.py FOLDER     (the footage is kept there for the next run)
"""

import json
import sys
from collections import Counter
from pathlib import Path

import av

import roadsight
from roadsight.evaluation.comparison import TOLERANCE_SHARE, TOLERANCE_VEHICLES
from roadsight.simulation import simulate

HOUR_S, QUARTER_S = 3600, 900


def cut_in_four(video, folder):
    """At the first keyframe of each quarter."""
    folder.mkdir(exist_ok=True)
    with av.open(video) as reader:
        writers = []
        for packet in filter(lambda each: each.size, reader.demux()):
            if packet.is_keyframe and packet.pts * packet.time_base >= QUARTER_S * len(
                writers
            ):
                writers.append(av.open(folder / f"part{len(writers)}.mp4", "w"))
                stream = writers[-1].add_stream_from_template(reader.streams.video[0])
                origin = packet.pts
            packet.pts, packet.dts = packet.pts - origin, packet.dts - origin
            packet.stream = stream
            writers[-1].mux(packet)
        for writer in writers:
            writer.close()


folder = Path(sys.argv[1])
if not (folder / "site.yaml").exists():
    size = {"fps": 7.5, "width": 960, "height": 540}
    simulate(folder, seed=31, cameras=["junction"], duration_s=HOUR_S, **size)
cut_in_four(folder / "junction.mp4", folder / "junction")
truth = json.loads((folder / "truth.json").read_text())
store = folder / "store"
roadsight.analyze(
    folder / "junction", out=store, config=folder / "site.yaml", start=truth["start"]
)

true, counted, unassigned = Counter(), Counter(), 0
for passage in truth["cameras"][0]["passages"]:
    if len(crossings := passage["crossings"]) > 1:
        name = f"{passage['origin']} to {passage['destination']}"
        true[name, int(crossings[0]["time_s"] // QUARTER_S)] += 1
rows = roadsight.counts(store, "movements")
starts = sorted({row["start"] for row in rows})
for row in rows:
    if row["movement"]:
        counted[row["movement"], starts.index(row["start"])] += row["count"]
    elif row["from"]:
        unassigned += row["count"]
within = 0
for name, quarter in sorted(counted):
    ours, theirs = counted[name, quarter], true[name, quarter]
    good = abs(ours - theirs) <= max(TOLERANCE_VEHICLES, TOLERANCE_SHARE * theirs)
    within += good
    print(
        f"{name:16} quarter {quarter + 1}: {ours:4} of {theirs:4}",
        "" if good else "out",
    )
print(f"{within} of {len(counted)} counts within 5 vehicles or 5%")
print(f"{counted.total()} of {true.total()} vehicles; {unassigned} more are unassigned")

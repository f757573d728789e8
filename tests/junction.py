"""A crossroads seen from above, and stores of vehicles that drive through it."""

from itertools import pairwise, permutations

import numpy as np

import roadsight
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.measuring import Measurer
from tests.passages import passage, put, recording

ARMS = {
    "north": (0.5, 0.08),
    "east": (0.95, 0.5),
    "south": (0.5, 0.97),
    "west": (0.05, 0.5),
}
LINES = [
    {"name": "north", "points": [[0.3, 0.25], [0.7, 0.25]]},
    {"name": "east", "points": [[0.75, 0.3], [0.75, 0.7]]},
    {"name": "south", "points": [[0.3, 0.75], [0.7, 0.75]]},
    {"name": "west", "points": [[0.25, 0.3], [0.25, 0.7]]},
]
ZONES = [
    {
        "name": name,
        "points": (
            np.add((x, y), [[-0.15, -0.15], [0.15, -0.15], [0.15, 0.15], [-0.15, 0.15]])
            .clip(0, 1)
            .tolist()
        ),
    }
    for name, (x, y) in ARMS.items()
]
MOVEMENTS = [
    {"name": f"{origin} to {end}", "from": origin, "to": end}
    for origin, end in [*permutations(ARMS, 2), ("west", "west")]
]
GROUND = [
    {"point": [x, y], "metres": [100 * x, 100 * y]}
    for x, y in ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))
]
DRAWN = {"lines": LINES, "movements": MOVEMENTS, "ground": GROUND}


def drive(origin, destination, time_s=0.0, speed_kmh=36):
    """From an arm to the middle and on to another, at 7.5 Hz. None is the middle."""
    corners = [
        np.array(ARMS.get(each, (0.5, 0.5))) for each in (origin, None, destination)
    ]
    along = np.cumsum([0, *(np.linalg.norm(b - a) for a, b in pairwise(corners))])
    times_s = np.arange(0, along[-1] * 360 / speed_kmh, 1 / 7.5)
    x, y = (
        np.interp(times_s * speed_kmh / 360, along, each)
        for each in np.transpose(corners)
    )
    return np.column_stack(
        [time_s + times_s, x - 0.02, y - 0.04, x + 0.02, y, x * 0 + 1]
    )


def site(camera="gate", timezone="UTC", **drawn):
    return roadsight.Site(
        timezone=timezone, cameras=[{"id": camera, "source": "unused"} | drawn]
    )


def fill(folder, paths, drawn=DRAWN, classes=(), **recorded):
    """Stores them as an analysis with that drawing would."""
    drawing = Drawing(**drawn)
    footage = recording(drawing=drawing.drawn(), **recorded)
    measures = Measurer(drawing)(paths, [True] * len(paths), footage.gaps)
    passages = [
        passage(
            footage,
            number,
            float(path[0, 0]),
            last_seen_s=float(path[-1, 0]),
            path=path,
            measures=measures[number],
            bestshots=(),
            vehicle_class=dict(enumerate(classes)).get(number, "car"),
        )
        for number, path in enumerate(paths)
    ]
    with roadsight.open_store(folder, create=True) as store:
        put(store, footage, passages)
    return [each.id for each in passages]


def nonzero(rows, *names):
    return {
        tuple(row[name] for name in names): row["count"] for row in rows if row["count"]
    }

"""Short builders of what the wheel net sees."""

import numpy as np

from roadsight.axles import Wheels

SIZE = (600, 200)
SEMI_TRAILER = (40, 150, 192, 450, 492, 534)


def wheel(x, y=160, size=36, score=0.85, own=1.0, roundness=1.0):
    half = size * roundness / 2
    return (x - half, y - size / 2, x + half, y + size / 2, score, own)


def row(places=SEMI_TRAILER, **changes):
    return [wheel(x, **changes) for x in places]


def seen(wheels, hidden=0.0, beyond=(0.0, 0.0)):
    table = np.array(wheels, float).reshape(-1, 6)
    return Wheels(table[:, :4], table[:, 4], table[:, 5], hidden, beyond, SIZE)

"""Where the props of each kind of road stand."""

import math

import numpy as np

from roadsight.simulation.camera import Pose
from roadsight.simulation.props import (
    TREE_KINDS,
    Prop,
    Tree,
    building,
    lamp_post,
    sign,
    signal,
)
from roadsight.simulation.roads import MAIN_STOP_M, SIDE_STOP_M, Road

PAVEMENT_M = 3.0


def place_props(road: Road, random: np.random.Generator) -> list[Prop]:
    place = {
        "carriageway": _countryside,
        "junction": _crossroads,
        "street": _high_street,
    }
    return place[road.kind](road, random)


def signal_poses(road: Road) -> list[tuple[str, Pose]]:
    """Each signal's phase, and where it stands."""
    if road.kind != "junction":
        return []
    verge_m = road.kerb_m + 0.9
    return [
        ("main", Pose(-MAIN_STOP_M, -verge_m, math.pi)),
        ("main", Pose(MAIN_STOP_M, -verge_m, math.pi)),
        ("main", Pose(MAIN_STOP_M, verge_m, 0.0)),
        ("main", Pose(-MAIN_STOP_M, verge_m, 0.0)),
        ("north", Pose(-4.9, SIDE_STOP_M, math.pi / 2)),
        ("south", Pose(4.9, -SIDE_STOP_M, -math.pi / 2)),
        ("south", Pose(4.9, SIDE_STOP_M, -math.pi / 2)),
    ]


def _beside(road: Road, along_m: float, across_m: float) -> Pose:
    """A pose that faces the road."""
    x_m, y_m = road.place(along_m, across_m).tolist()
    return Pose(x_m, y_m, -math.copysign(math.pi / 2, across_m))


def _tree(pose: Pose, height_m: float, random: np.random.Generator) -> Tree:
    """A tree of about that height, or a bush if that is low."""
    bush = height_m < 5
    height_m *= random.uniform(0.8, 1.2)
    spread_m = height_m * (
        random.uniform(1.4, 2.0) if bush else random.uniform(0.75, 1.0)
    )
    return Tree(pose, height_m, spread_m, int(random.integers(TREE_KINDS)), bush)


def _countryside(road: Road, random: np.random.Generator) -> list[Prop]:
    props: list[Prop] = []
    for side in (-1, 1):
        for along_m in np.arange(-300.0, 60.0, 6.0).tolist():
            for setback_m, height_m in ((6.5, 2.6), (11.0, 9.5), (24.0, 13.0)):
                if random.random() < 0.75:
                    across_m = side * (
                        road.kerb_m + setback_m * random.uniform(0.85, 1.3)
                    )
                    pose = _beside(road, along_m + random.uniform(-3, 3), across_m)
                    props.append(_tree(pose, height_m, random))
        for along_m in np.arange(-220.0, -30.0, 36.0).tolist():
            props.append(lamp_post(_beside(road, along_m, side * (road.kerb_m + 1.4))))
    # A thicket inside the bend hides the place where vehicles appear and vanish.
    for along_m in np.arange(-215.0, -105.0, 4.0).tolist():
        props.append(_tree(_beside(road, along_m, road.kerb_m + 5.5), 4.9, random))
    props.append(sign(Pose(-56.0, road.kerb_m + 2.6, 0.0), random))
    # The trees before the road's very end may leave a gap, and these do not.
    for along_m in np.arange(road.west_m - 6, -215.0, 3.0).tolist():
        props.append(_tree(_beside(road, along_m, road.kerb_m + 5.5), 4.9, random))
    return props


def _terrace(
    start_m: float, end_m: float, front_m: float, random: np.random.Generator
) -> list[Prop]:
    """Buildings from west to east, with fronts `front_m` north of the road's middle."""
    props: list[Prop] = []
    while start_m < end_m - 9:
        width_m = min(random.uniform(11, 19), end_m - start_m)
        y_m = front_m + math.copysign(6 + random.uniform(0, 0.8), front_m)
        props.append(building(Pose(start_m + width_m / 2, y_m), width_m, 12.0, random))
        start_m += width_m + 0.1
        if random.random() < 0.3:
            props.append(_tree(Pose(start_m + 3.5, y_m - 3), 9.0, random))
            props.append(_tree(Pose(start_m + 3.5, y_m - 5), 2.4, random))
            start_m += 7
    return props


def _crossroads(road: Road, random: np.random.Generator) -> list[Prop]:
    front_m = road.kerb_m + PAVEMENT_M + 4
    props = [*_terrace(14, 100, front_m, random), *_terrace(-100, -16, front_m, random)]
    props += [signal(pose) for _, pose in signal_poses(road)]
    for side in (-1, 1):
        for away_m in np.arange(34.0, 100.0, 9.0).tolist():
            props.append(_tree(Pose(side * 10.0, away_m), 8.0, random))
            props.append(_tree(Pose(side * 24.0, away_m + 4), 12.0, random))
            props.append(_tree(Pose(side * away_m, -front_m - 6), 7.0, random))
        for along_m in np.arange(18.0, 90.0, 3.5).tolist():
            props.append(_tree(Pose(side * along_m, 2 - front_m), 1.3, random))
        for along_m in (26.0, 52.0, 78.0):
            props.append(lamp_post(_beside(road, side * along_m, road.kerb_m + 0.8)))
            props.append(_tree(Pose(side * (along_m + 9), front_m - 2.5), 6.0, random))
    return props


def _high_street(road: Road, random: np.random.Generator) -> list[Prop]:
    front_m = road.kerb_m + PAVEMENT_M
    props = _terrace(-70, 70, front_m + 2.6, random)
    for along_m in np.arange(-66.0, 70.0, 12.0).tolist():
        props.append(
            _tree(Pose(along_m + random.uniform(-2, 2), front_m + 0.9), 5.6, random)
        )
        props.append(_tree(Pose(along_m + 5, front_m + 1.3), 1.1, random))
        props.append(_tree(Pose(along_m, front_m + 24), 14.0, random))
        props.append(_tree(Pose(along_m + 6, front_m + 20), 4.9, random))
    for along_m in (-48.0, -22.0, 4.0, 30.0):
        props.append(lamp_post(_beside(road, along_m, -road.kerb_m - 0.7)))
        props.append(lamp_post(_beside(road, along_m + 13, road.kerb_m + 0.7)))
    return props

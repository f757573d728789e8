"""What a simulated vehicle is: its type, size, paint and axles."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from roadsight.errors import UsageError
from roadsight.simulation.arrays import Bgr


class _Type(NamedTuple):
    vehicle_class: str
    share: float
    length_m: float
    width_m: float
    height_m: float
    wheel_radius_m: float
    axle_counts: tuple[int, ...] = (2,)


_TYPES = {
    "sedan": _Type("car", 18, 4.65, 1.82, 1.44, 0.33),
    "hatchback": _Type("car", 18, 4.05, 1.76, 1.48, 0.31),
    "wagon": _Type("car", 7, 4.7, 1.82, 1.5, 0.33),
    "coupe": _Type("car", 4, 4.45, 1.85, 1.32, 0.34),
    "suv": _Type("car", 16, 4.6, 1.9, 1.7, 0.37),
    "minivan": _Type("car", 4, 4.85, 1.9, 1.76, 0.34),
    "pickup": _Type("car", 4, 5.35, 1.92, 1.82, 0.39),
    "van": _Type("van", 8, 5.5, 2.0, 2.3, 0.35),
    "minibus": _Type("van", 2, 6.1, 2.02, 2.5, 0.36),
    "bus": _Type("bus", 3, 11.8, 2.5, 3.1, 0.49, (2, 2, 3)),
    "rigid_truck": _Type("truck", 5, 7.2, 2.4, 3.35, 0.47, (2, 2, 3, 4)),
    "articulated_truck": _Type("truck", 3.5, 15.8, 2.5, 3.85, 0.51, (3, 4, 5, 5, 6)),
    "motorcycle": _Type("motorcycle", 4.5, 2.1, 0.75, 1.6, 0.31),
    "bicycle": _Type("bicycle", 3, 1.75, 0.58, 1.72, 0.34),
}

PAINTS: dict[str, Bgr] = {
    "black": (27, 25, 24),
    "white": (236, 236, 234),
    "grey": (98, 95, 92),
    "silver": (178, 174, 170),
    "red": (36, 32, 168),
    "orange": (30, 112, 222),
    "yellow": (44, 194, 228),
    "green": (66, 106, 42),
    "blue": (150, 78, 34),
    "brown": (42, 62, 96),
    "beige": (146, 178, 196),
    "purple": (118, 46, 88),
    "pink": (172, 136, 226),
}
_PAINT_SHARES = np.array([15, 19, 12, 14, 11, 3, 3, 4, 12, 2.5, 3, 1, 0.7])
_LIFT_M = 0.2


@dataclass(frozen=True)
class Vehicle:
    """One vehicle, the same at every camera.

    `axle_offsets_m` are ahead of its centre, front first. `look` seeds its marks, so
    `dataclasses.replace(vehicle, id=...)` makes an exact look-alike.
    """

    id: int
    vehicle_class: str
    body_type: str
    colour: str
    length_m: float
    width_m: float
    height_m: float
    wheel_radius_m: float
    axle_offsets_m: tuple[float, ...]
    look: int
    couplings_m: tuple[float, ...] = ()
    """Where one load ends and the next trailer's begins."""
    raised_axles: tuple[int, ...] = ()
    """Counted from 0 at the front."""
    spare_wheel_m: float | None = None
    carried: tuple[tuple[float, Vehicle], ...] = ()
    """Cars in place of a load, each with its place ahead of the centre."""

    @property
    def hubs_m(self) -> list[tuple[float, float]]:
        """Each axle's place ahead of the centre, and above the road."""
        return [
            (axle_m, self.wheel_radius_m + _LIFT_M * (index in self.raised_axles))
            for index, axle_m in enumerate(self.axle_offsets_m)
        ]

    @property
    def axles(self) -> int:
        return len(self.axle_offsets_m)


def make_vehicle(
    vehicle_id: int,
    body_type: str = "sedan",
    colour: str = "red",
    *,
    axles: int | None = None,
    look: int | None = None,
) -> Vehicle:
    """A vehicle of this type and colour. The rest follows from `look`, else its id."""
    if body_type not in _TYPES:
        raise UsageError(f"body type {body_type!r} is not one of {', '.join(_TYPES)}")
    if colour not in PAINTS:
        raise UsageError(f"colour {colour!r} is not one of {', '.join(PAINTS)}")
    kind = _TYPES[body_type]
    look = vehicle_id if look is None else look
    random = np.random.default_rng(look)
    usual_axles = int(random.choice(kind.axle_counts))
    axles = usual_axles if axles is None else axles
    if axles not in kind.axle_counts:
        raise UsageError(
            f"axles of a {body_type} are {sorted(set(kind.axle_counts))}, not {axles}"
        )
    length_m = kind.length_m * random.uniform(0.95, 1.05)
    if body_type in ("rigid_truck", "bus"):
        length_m += 1.3 * (axles - 2)
    return Vehicle(
        id=vehicle_id,
        vehicle_class=kind.vehicle_class,
        body_type=body_type,
        colour=colour,
        length_m=length_m,
        width_m=kind.width_m * random.uniform(0.98, 1.02),
        height_m=kind.height_m * random.uniform(0.96, 1.04),
        wheel_radius_m=kind.wheel_radius_m,
        axle_offsets_m=_axle_offsets(body_type, axles, length_m / 2),
        look=look,
    )


def random_vehicle(
    vehicle_id: int, random: np.random.Generator, variety: float = 0.0
) -> Vehicle:
    """A vehicle from a city's mix, which `variety` evens out as it goes from 0 to 1."""
    type_shares = np.array([kind.share for kind in _TYPES.values()]) ** (1 - variety)
    paint_shares = _PAINT_SHARES ** (1 - variety)
    body_type = str(random.choice(list(_TYPES), p=type_shares / type_shares.sum()))
    colour = str(random.choice(list(PAINTS), p=paint_shares / paint_shares.sum()))
    if _TYPES[body_type].vehicle_class in ("van", "truck") and random.random() < 0.35:
        colour = "white"
    return make_vehicle(vehicle_id, body_type, colour, look=int(random.integers(2**31)))


def _axle_offsets(body_type: str, axles: int, nose_m: float) -> tuple[float, ...]:
    def group(last_m: float, count: int) -> list[float]:
        return [last_m + 1.32 * place for place in reversed(range(count))]

    if body_type == "articulated_truck":
        driven = 2 if axles == 6 else 1
        tractor = [nose_m - 1.4, *group(nose_m - 4.7 - 0.5 * driven, driven)]
        return (*tractor, *group(2.3 - nose_m, axles - 1 - driven))
    if body_type == "rigid_truck":
        steered = [nose_m - 1.3, nose_m - 3.1] if axles == 4 else [nose_m - 1.3]
        return (*steered, *group(1.7 - nose_m, axles - len(steered)))
    if body_type == "bus":
        return (nose_m - 2.6, *group(2.8 - nose_m, axles - 1))
    if body_type in ("motorcycle", "bicycle"):
        reach_m = nose_m - _TYPES[body_type].wheel_radius_m
        return (reach_m, -reach_m)
    return (
        nose_m - 0.88,
        (0.68 if body_type == "hatchback" else 0.44 * nose_m) - nose_m,
    )

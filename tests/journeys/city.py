"""Cameras along a road, and vehicles whose looks are vectors: no picture is drawn."""

import numpy as np

from roadsight.reid.calibration import Calibration
from roadsight.reid.descriptor_net import unit
from tests.passages import START, passage, put, recording

CALIBRATION = Calibration(
    model="net",
    slope=14,
    offset=0.2,
    crowding=0.7,
    usual_distance=0.75,
    colour_conflict=-1,
    shape_conflict=-1,
)
KILOMETRE_DEGREES = 1 / 111.195


def camera(name, km=None, start=START, **changes):
    made = recording(name, start, duration_s=4000, **changes)
    if km is not None:
        made.drawing["location"] = {"lat": km * KILOMETRE_DEGREES, "lon": 5}
    return made


def look(vehicle, view, noise=0.35):
    own, seen = (
        unit(np.random.default_rng(seed).normal(size=32))
        for seed in ([0, vehicle], [1, vehicle, view])
    )
    return unit(own + noise * seen).astype(np.float32)


def sighting(of, vehicle, time_s, like=None, **changes):
    """Its id names its vehicle, which looks as the vehicle `like` does."""
    view = sum(of.camera.encode())
    descriptor = look(vehicle if like is None else like, view + 1000 * vehicle)
    given = {
        "id": f"{vehicle:04}{of.camera}",
        "descriptor": descriptor,
        "bestshots": (),
    }
    return passage(of, vehicle, time_s, **given | changes)


def traffic(
    cameras, vehicles=60, spread_s=4, every_s=5, like=lambda _: None, first_s=0
):
    """By camera. Each takes about 80 s from one to the next; every fifth turns off."""
    random = np.random.default_rng(0)
    seen = {each.camera: [] for each in cameras}
    for vehicle in range(vehicles):
        time_s = first_s + every_s * (vehicle + random.uniform())
        for each in cameras[: 1 if vehicle % 5 == 0 else None]:
            seen[each.camera].append(sighting(each, vehicle, time_s, like(vehicle)))
            time_s += random.normal(80, spread_s)
    return seen


def fill(store, cameras, **options):
    seen = traffic(cameras, **options)
    for each in cameras:
        put(store, each, seen[each.camera])
    return seen


def one_of(looks):
    """Gives vehicles so many looks at random: a regular order would fit other times."""
    return lambda vehicle: int(np.random.default_rng([2, vehicle]).integers(looks))


def three_cameras():
    return [camera("a", 0), camera("b", 1), camera("c", 2)]


def pairs(store, least=0.7):
    return {
        (link.earlier, link.later)
        for link in store.links()
        if link.probability >= least
    }


def true_pairs(vehicles=60):
    return {
        (f"{vehicle:04}{earlier}", f"{vehicle:04}{later}")
        for vehicle in range(vehicles)
        for earlier, later in ("ab", "bc")
        if vehicle % 5
    }

"""Cars, pickups and vans: one shell from sill to roof."""

from typing import NamedTuple

import numpy as np

from roadsight.simulation.shapes import fittings as fit
from roadsight.simulation.shapes.mesh import Material, MeshBuilder
from roadsight.simulation.shapes.shell import (
    FLANK,
    HAUNCH,
    NOSE,
    NOSE_CORNER,
    NOSE_OUTER,
    TAIL,
    TAIL_CORNER,
    TAIL_OUTER,
    WHOLE,
    WING,
    Ring,
    Shell,
)
from roadsight.simulation.vehicles import Vehicle

_SILL, _BUMPER, _LAMPS, _SHOULDER, _BONNET, _WINDOWS, _EAVES = range(7)


class _Profile(NamedTuple):
    """Places are shares of the length from the nose, and the waist of the height."""

    screen_foot: float
    roof_front: float
    roof_rear: float
    rear_window_foot: float
    waist: float
    pillars: tuple[float, ...]


_PROFILES = {
    "sedan": _Profile(0.25, 0.43, 0.72, 0.87, 0.66, (0.5,)),
    "hatchback": _Profile(0.22, 0.42, 0.86, 0.975, 0.64, (0.5, 0.8)),
    "wagon": _Profile(0.25, 0.41, 0.89, 0.98, 0.64, (0.42, 0.73)),
    "coupe": _Profile(0.29, 0.47, 0.68, 0.9, 0.67, (0.6,)),
    "suv": _Profile(0.25, 0.39, 0.9, 0.98, 0.65, (0.42, 0.75)),
    "minivan": _Profile(0.15, 0.35, 0.93, 0.985, 0.6, (0.41, 0.72)),
    "pickup": _Profile(0.25, 0.36, 0.62, 0.66, 0.65, (0.6,)),
    "van": _Profile(0.13, 0.27, 0.985, 0.993, 0.55, ()),
    "minibus": _Profile(0.12, 0.25, 0.985, 0.993, 0.53, (0.27, 0.46, 0.64, 0.82)),
}


def build_car(mesh: MeshBuilder, vehicle: Vehicle, random: np.random.Generator) -> None:
    profile = _PROFILES[vehicle.body_type]
    paint = fit.paint_of(vehicle, random)
    rings = _rings(vehicle, profile, random)
    fit.add_tyres(mesh, vehicle, tread_m=0.23)
    shell = Shell(mesh, rings, paint, fit.BODY)
    _add_ends(shell, paint, random)
    _add_windows(shell, vehicle, profile, paint, random)
    _add_doors(shell, paint, random)
    half_width_m, waist = vehicle.width_m / 2, rings[_WINDOWS]
    if vehicle.body_type == "van" and random.random() < 0.7:
        panel = (waist.z_m - 0.1, vehicle.height_m - 0.25)
        fit.add_livery(
            mesh, (waist.rear_m + 0.3, 0.4), half_width_m * 0.94, panel, random
        )
    if vehicle.body_type == "pickup":
        bed = (0.16 - vehicle.length_m / 2, waist.rear_m - 0.08)
        corners = [(bed[0], -0.74), (bed[1], -0.74), (bed[1], 0.74), (bed[0], 0.74)]
        mesh.face(
            [(*corner, waist.z_m + 0.02) for corner in corners], fit.PLASTIC, _BONNET
        )
    fit.add_wheel_faces(mesh, vehicle, random)
    _add_roof_marks(mesh, vehicle, rings[-1], paint, random)
    mirror = paint if random.random() < 0.6 else fit.PLASTIC
    mirror_up = (waist.z_m, waist.z_m + 0.08 * vehicle.height_m)
    fit.add_mirrors(mesh, waist.front_m - 0.5, half_width_m - 0.03, mirror_up, mirror)


def _rings(
    vehicle: Vehicle, profile: _Profile, random: np.random.Generator
) -> list[Ring]:
    nose, half, height = vehicle.length_m / 2, vehicle.width_m / 2, vehicle.height_m
    places = np.add(profile[:4], random.uniform(-0.012, 0.0, 4))
    screen, roof_front, roof_rear, rear_window = (
        nose - places * vehicle.length_m
    ).tolist()
    waist, floor = height * profile.waist, vehicle.wheel_radius_m * 0.58
    boxy = vehicle.vehicle_class == "van"
    roof = half * (0.89 if boxy else 0.76)
    corner = random.uniform(0.26, 0.36) if boxy else random.uniform(0.34, 0.5)
    return [
        Ring(floor, nose - 0.09, 0.12 - nose, half * 0.95, corner, 0.05),
        Ring(floor + 0.12, nose - 0.01, 0.02 - nose, half * 0.99, corner, 0.08),
        Ring(waist * 0.6, nose, -nose, half, corner, 0.13),
        Ring(waist * 0.78, nose - 0.07, 0.03 - nose, half * 0.99, corner, 0.17),
        Ring(waist * 0.9, nose - 0.36, 0.07 - nose, half * 0.95, corner, 0.13),
        Ring(waist, screen, rear_window, half * 0.91, 0.3, 0.05),
        Ring(height - 0.06, roof_front, roof_rear, roof, 0.2),
        Ring(height - 0.015, roof_front - 0.2, roof_rear + 0.12, roof * 0.86, 0.18),
        Ring(height, roof_front - 0.45, roof_rear + 0.35, roof * 0.55, 0.12),
    ]


def _add_ends(shell: Shell, paint: Material, random: np.random.Generator) -> None:
    skirt = fit.PLASTIC if random.random() < 0.6 else paint.shaded(0.7)
    shell.cover(_SILL, range(TAIL + 1), skirt)
    shell.cover(_BUMPER, (NOSE,), fit.BLACK, (0.0, random.uniform(0.4, 0.9)))
    shell.patch(_BUMPER, NOSE_OUTER, fit.BLACK, (0.4, 1.0), (0.1, 0.45))
    shell.patch(_BUMPER, NOSE, fit.PLATE, (0.18, 0.82), (0.4, 0.85))
    shell.patch(_BUMPER, NOSE, fit.PLATE.shaded(0.5), (0.26, 0.74), (0.54, 0.71))
    shell.cover(_LAMPS, (NOSE,), fit.BLACK, (random.uniform(0.0, 0.35), 0.92))
    if random.random() < 0.5:
        shell.cover(_LAMPS, (NOSE,), fit.STEEL, (0.55, 0.68))
    shell.patch(_LAMPS, NOSE, fit.STEEL, (0.44, 0.56), (0.4, 0.85))
    lamp_foot = random.uniform(0.15, 0.4)
    shell.cover(_LAMPS, (NOSE_OUTER, NOSE_CORNER), fit.PLASTIC, (lamp_foot - 0.1, 1.0))
    shell.patch(_LAMPS, NOSE_OUTER, fit.HEADLAMP, (0.25, 1.0), (lamp_foot, 0.92))
    shell.cover(
        _LAMPS, (NOSE_CORNER,), fit.HEADLAMP.shaded(0.8), (lamp_foot + 0.1, 0.92)
    )
    shell.patch(_LAMPS, WING, fit.AMBER, (0.0, 0.3), (0.6, 0.92))
    tail_lamps = (random.uniform(0.15, 0.45), 0.98)
    shell.cover(_LAMPS, (TAIL_CORNER,), fit.TAIL_LAMP, tail_lamps)
    shell.patch(
        _LAMPS, TAIL_OUTER, fit.TAIL_LAMP, (0.0, random.uniform(0.4, 1.0)), tail_lamps
    )
    shell.patch(_LAMPS, HAUNCH, fit.TAIL_LAMP, (0.2, 1.0), (0.5, 0.98))
    shell.patch(_LAMPS, TAIL, fit.PLATE, (0.18, 0.82), (0.1, 0.58))
    shell.patch(_LAMPS, TAIL, fit.PLATE.shaded(0.5), (0.26, 0.74), (0.26, 0.43))
    shell.cover(
        _BUMPER, (TAIL_CORNER, TAIL_OUTER, TAIL), paint.shaded(0.5), (0.85, 0.95)
    )
    shell.cover(_BONNET, (NOSE, NOSE_OUTER), fit.PLASTIC, (0.88, 1.0))
    if random.random() < 0.1:
        stripe = fit.any_colour(random)
        for along in ((0.2, 0.42), (0.58, 0.8)):
            shell.patch(_SHOULDER, NOSE, stripe, along, WHOLE)
            shell.patch(_BONNET, NOSE, stripe, along, (0.0, 0.88))


def _add_windows(
    shell: Shell,
    vehicle: Vehicle,
    profile: _Profile,
    paint: Material,
    random: np.random.Generator,
) -> None:
    top = 0.72 if vehicle.vehicle_class == "van" else 0.95
    fit.add_windscreen(shell, _WINDOWS, (0.0, max(top, 0.82)), random)
    glazed = (0.0, 0.22) if vehicle.body_type == "van" else (0.01, 0.97)
    shell.patch(_WINDOWS, FLANK, fit.GLASS, glazed, (0.05, top))
    shell.patch(
        _WINDOWS, FLANK, fit.GLASS.shaded(1.6), glazed, (top * 0.55, top * 0.95)
    )
    pillar = paint if random.random() < 0.3 else fit.BLACK
    for place in profile.pillars:
        shell.upright(_WINDOWS, pillar, (place - 0.017, place + 0.017), top)
    if vehicle.body_type != "van" or random.random() < 0.5:
        shell.cover(_WINDOWS, (TAIL_OUTER, TAIL), fit.GLASS, (0.12, top * 0.95))
        shell.cover(
            _WINDOWS,
            (TAIL_OUTER, TAIL),
            fit.GLASS.shaded(1.5),
            (top * 0.55, top * 0.95),
        )
    if vehicle.vehicle_class == "van":
        shell.patch(_WINDOWS, TAIL, paint.shaded(0.5), (0.485, 0.515), WHOLE)
    if random.random() < 0.25:
        shell.patch(_WINDOWS, NOSE, fit.any_colour(random), (-0.2, -0.02), (0.08, 0.22))


def _add_doors(shell: Shell, paint: Material, random: np.random.Generator) -> None:
    shell.cover(_BUMPER, (FLANK,), paint.shaded(0.85), (0.0, 0.45))
    for place in (0.24, 0.52, 0.77):
        for band in (_BUMPER, _LAMPS, _SHOULDER):
            shell.patch(band, FLANK, paint.shaded(0.6), (place, place + 0.002), WHOLE)
    for place in (0.45, 0.7):
        shell.patch(
            _LAMPS, FLANK, paint.shaded(0.45), (place, place + 0.045), (0.8, 0.95)
        )
    if random.random() < 0.3:
        shell.patch(_BUMPER, FLANK, fit.PLASTIC, (0.2, 0.8), (0.7, 0.88))
    if random.random() < 0.12:
        shell.patch(_LAMPS, FLANK, fit.any_colour(random), (0.3, 0.43), (0.0, 0.7))


def _add_roof_marks(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    roof: Ring,
    paint: Material,
    random: np.random.Generator,
) -> None:
    half_m, z_m = roof.half_width_m, roof.z_m
    if vehicle.vehicle_class == "van":
        for rib_m in np.arange(roof.rear_m + 0.1, roof.front_m, 0.5).tolist():
            mesh.top_panel(
                (rib_m, rib_m + 0.06), (-half_m, half_m), z_m, paint.shaded(0.85)
            )
    elif random.random() < 0.3:
        sunroof = (roof.front_m - random.uniform(0.35, 0.7), roof.front_m + 0.1)
        mesh.top_panel(sunroof, (-half_m, half_m), z_m, fit.GLASS)
    if (
        vehicle.body_type in ("wagon", "suv", "minivan", "van")
        and random.random() < 0.6
    ):
        along = (roof.rear_m - 0.15, roof.front_m + 0.1)
        rail = fit.PLASTIC if random.random() < 0.6 else fit.STEEL
        for side in (-1, 1):
            across = (side * half_m * 1.45, side * (half_m * 1.45 + 0.04))
            mesh.box(along, across, (z_m - 0.02, z_m + 0.03), rail, fit.ROOF)
        if random.random() < 0.2:
            rings = [
                Ring(z_m + 0.04, along[1], along[0], 0.38, 0.3),
                Ring(z_m + 0.18, along[1], along[0], 0.4, 0.3),
                Ring(z_m + 0.3, along[1] - 0.4, along[0] + 0.1, 0.3, 0.2),
            ]
            Shell(mesh, rings, rail, fit.ROOF + 1)

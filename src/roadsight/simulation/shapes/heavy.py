"""Buses, and rigid and articulated trucks."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from roadsight.simulation.shapes import fittings as fit
from roadsight.simulation.shapes.cars import build_car
from roadsight.simulation.shapes.mesh import Material, MeshBuilder, Span
from roadsight.simulation.shapes.shell import (
    FLANK,
    NOSE,
    NOSE_CORNER,
    NOSE_OUTER,
    TAIL,
    TAIL_CORNER,
    TAIL_OUTER,
    WHOLE,
    Ring,
    Shell,
)
from roadsight.simulation.vehicles import Vehicle

_BUMPER, _WAIST, _WINDOWS = range(3)
CAB_LENGTH_M = 2.15
DECK_M = 1.15
SPARE_HUB_M = 0.92


def build_bus(mesh: MeshBuilder, vehicle: Vehicle, random: np.random.Generator) -> None:
    paint, trim = fit.paint_of(vehicle, random), fit.any_colour(random)
    nose, half, roof = vehicle.length_m / 2, vehicle.width_m / 2, vehicle.height_m - 0.2
    fit.add_tyres(mesh, vehicle, tread_m=0.35)
    rings = [
        Ring(0.3, nose, -nose, half, 0.22),
        Ring(0.8, nose, -nose, half, 0.22),
        Ring(1.25, nose, -nose, half, 0.22),
        Ring(roof - 0.15, nose - 0.2, 0.06 - nose, half * 0.97, 0.22),
        Ring(roof, nose - 0.45, 0.25 - nose, half * 0.84, 0.2),
    ]
    shell = Shell(mesh, rings, paint, fit.BODY)
    _add_bumper(shell, paint.shaded(0.8))
    fit.add_windscreen(shell, _WINDOWS, (-0.1, 0.8), random)
    shell.cover(_WINDOWS, (NOSE, NOSE_OUTER, NOSE_CORNER), fit.BLACK, (0.8, 0.98))
    for along in ((-0.2, 0.0), (0.12, 0.6), (0.66, 1.15)):
        shell.patch(_WINDOWS, NOSE, fit.AMBER, along, (0.85, 0.93))
    shell.cover(_WINDOWS, (FLANK,), fit.BLACK, (0.06, 0.86))
    for place in np.linspace(0.01, 0.88, 8).tolist():
        glass = fit.GLASS.shaded(random.uniform(1.2, 2.0))
        shell.patch(_WINDOWS, FLANK, glass, (place, place + 0.112), (0.1, 0.82))
        shell.patch(
            _WINDOWS, FLANK, fit.GLASS, (place + 0.03, place + 0.06), (0.1, 0.36)
        )
    shell.cover(_WAIST, (FLANK,), trim, (random.uniform(0.3, 0.7), 0.9))
    shell.cover(_WINDOWS, (TAIL_OUTER, TAIL), fit.GLASS, (0.35, 0.85))
    shell.cover(_WAIST, (TAIL_CORNER,), fit.TAIL_LAMP)
    shell.cover(_WAIST, (TAIL,), fit.PLASTIC, (0.2, 0.9))
    shell.patch(_BUMPER, TAIL, fit.PLATE, (0.25, 0.75), (0.5, 0.8))
    for door_m in (nose - 1.75, -0.6):
        for leaf_m in (door_m, door_m + 0.6):
            mesh.side_panels((leaf_m, leaf_m + 0.55), half, (0.42, 1.4), fit.GLASS)
    fit.add_wheel_faces(mesh, vehicle, random)
    for hatch_m in (-nose * 0.75, nose * 0.62):
        mesh.top_panel(
            (hatch_m, hatch_m + 0.7), (-0.35, 0.35), roof, paint.shaded(0.65)
        )
    cooler_m = random.uniform(-2.5, 0.5)
    cooler = Material((205, 205, 205), 0.2)
    mesh.box(
        (cooler_m, cooler_m + 2.4), (-0.8, 0.8), (roof, roof + 0.2), cooler, fit.ROOF
    )
    mesh.top_panel(
        (cooler_m + 0.4, cooler_m + 1.3), (-0.4, 0.4), roof + 0.2, fit.PLASTIC
    )
    fit.add_mirrors(mesh, nose - 0.1, half, (1.95, 2.35), fit.PLASTIC)


def build_truck(
    mesh: MeshBuilder, vehicle: Vehicle, random: np.random.Generator
) -> None:
    paint = fit.paint_of(vehicle, random)
    nose, half = vehicle.length_m / 2, vehicle.width_m / 2
    articulated = vehicle.body_type == "articulated_truck"
    fit.add_tyres(mesh, vehicle, tread_m=0.5)
    _add_chassis(mesh, vehicle)
    mesh.part(fit.WHEELS)
    fit.add_wheel_faces(mesh, vehicle, random)
    if vehicle.spare_wheel_m is not None:
        for share, material in ((1, fit.TYRE), (0.56, fit.STEEL), (0.2, fit.BLACK)):
            hub = (vehicle.spare_wheel_m, half, SPARE_HUB_M)
            mesh.side_discs(hub, share * vehicle.wheel_radius_m, material)
    _add_cab(
        mesh, vehicle, paint, vehicle.height_m - (0.25 if articulated else 0.55), random
    )
    # The load mostly shares the cab's paint, so the truck has one right colour.
    load = paint if random.random() < 0.75 else Material((215, 217, 217), 0.2)
    along = (-nose, nose - CAB_LENGTH_M - (0.55 if articulated else 0.15))
    add_load = (_add_box, _add_box, _add_box, _add_tank, _add_tipper)[
        int(random.integers(5))
    ]
    if vehicle.carried:
        add_load = _add_cars
    ends = [along[0], *sorted(vehicle.couplings_m), along[1]]
    for rear_m, front_m in pairwise(ends):
        span = (
            rear_m + 0.45 * (rear_m > ends[0]),
            front_m - 0.45 * (front_m < ends[-1]),
        )
        add_load(mesh, vehicle, span, Material(load.bgr, 0.2), random)
    fit.add_mirrors(mesh, nose - 0.3, half, (1.9, 2.4), fit.PLASTIC)


def _add_bumper(shell: Shell, material: Material) -> None:
    shell.cover(_BUMPER, range(FLANK), material)
    shell.patch(_BUMPER, NOSE_OUTER, fit.HEADLAMP, (0.4, 1.0), (0.5, 0.85))
    shell.cover(_BUMPER, (NOSE_CORNER,), fit.HEADLAMP.shaded(0.85), (0.5, 0.85))
    shell.patch(_BUMPER, NOSE, fit.PLATE, (0.25, 0.75), (0.2, 0.45))


def _add_chassis(mesh: MeshBuilder, vehicle: Vehicle) -> None:
    nose, half = vehicle.length_m / 2, vehicle.width_m / 2
    mesh.box((0.1 - nose, nose - 0.5), (-0.6, 0.6), (0.5, DECK_M), fit.BLACK, fit.UNDER)
    offsets = vehicle.axle_offsets_m
    for ahead_m, behind_m in pairwise(offsets):
        if ahead_m - behind_m > 2.6:
            along = (behind_m + 0.8, min(ahead_m - 1.0, behind_m + 4.5))
            across = (0.08 - half, half - 0.08)
            mesh.box(along, across, (0.42, 0.95), fit.PLASTIC, fit.CHASSIS)
            for rail_m in (0.48, 0.76):
                mesh.side_panels(along, half - 0.08, (rail_m, rail_m + 0.1), fit.STEEL)
    overhang = (-nose, offsets[-1] - 0.65)
    mesh.box(
        overhang, (0.03 - half, half - 0.03), (0.6, 1.08), fit.PLASTIC, fit.CHASSIS
    )
    mesh.end_panel(-nose, (-0.26, 0.26), (0.68, 0.82), fit.PLATE)
    for side in (-1, 1):
        mesh.end_panel(
            -nose, (side * 0.75, side * (half - 0.05)), (0.72, 0.9), fit.TAIL_LAMP
        )


def _add_cab(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    paint: Material,
    roof_m: float,
    random: np.random.Generator,
) -> None:
    nose, half = vehicle.length_m / 2, vehicle.width_m / 2 - 0.03
    back, eaves_m = nose - CAB_LENGTH_M, min(roof_m - 0.2, 2.85)
    rings = [
        Ring(0.38, nose, back, half, 0.18),
        Ring(0.95, nose, back, half, 0.18),
        Ring(eaves_m - 1.0, nose - 0.02, back, half, 0.18),
        Ring(eaves_m, nose - 0.2, back, half * 0.96, 0.18),
        Ring(roof_m, nose - 0.75, back, half * 0.85, 0.2),
    ]
    shell = Shell(mesh, rings, paint, fit.BODY)
    _add_bumper(shell, fit.PLASTIC if random.random() < 0.6 else paint.shaded(0.8))
    for low in (0.05, 0.3, 0.55):
        shell.cover(_WAIST, (NOSE, NOSE_OUTER), fit.BLACK, (low, low + 0.18))
    shell.patch(_WAIST, NOSE, fit.STEEL, (0.4, 0.6), (0.4, 0.68))
    fit.add_windscreen(shell, _WINDOWS, (0.03, 0.88), random)
    shell.cover(_WINDOWS, (NOSE, NOSE_OUTER, NOSE_CORNER), fit.PLASTIC, (0.86, 0.98))
    shell.patch(_WINDOWS, FLANK, fit.GLASS, (0.02, 0.6), (0.05, 0.82))
    shell.patch(_WAIST, FLANK, paint.shaded(0.5), (0.64, 0.65), WHOLE)
    if random.random() < 0.5:
        shell.patch(_WINDOWS + 1, NOSE, fit.any_colour(random), (-0.2, 1.2), (0.2, 0.6))
    fit.add_wheel_faces(
        mesh, replace(vehicle, axle_offsets_m=vehicle.axle_offsets_m[:1]), random
    )


def _add_box(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    along: Span,
    paint: Material,
    random: np.random.Generator,
) -> None:
    half, top = vehicle.width_m / 2, vehicle.height_m
    mesh.box(along, (-half, half), (DECK_M, top), paint, fit.BODY)
    roof = paint.shaded(0.95) if random.random() < 0.6 else Material((200, 202, 202))
    mesh.top_panel(
        (along[0] + 0.1, along[1] - 0.1), (0.08 - half, half - 0.08), top, roof
    )
    for rib_m in np.arange(
        along[0] + 0.5, along[1] - 0.2, random.uniform(0.5, 1.3)
    ).tolist():
        mesh.side_panels((rib_m, rib_m + 0.04), half, (DECK_M, top), paint.shaded(0.86))
        mesh.top_panel((rib_m, rib_m + 0.04), (-half, half), top, roof.shaded(0.9))
    for rail_m in (DECK_M, top - 0.1):
        mesh.side_panels(along, half, (rail_m, rail_m + 0.1), fit.STEEL.shaded(0.8))
        mesh.end_panel(
            along[0], (-half, half), (rail_m, rail_m + 0.1), fit.STEEL.shaded(0.8)
        )
    for bar_m in (-0.75, -0.3, 0.0, 0.3, 0.75):
        mesh.end_panel(
            along[0], (bar_m - 0.02, bar_m + 0.02), (DECK_M, top), paint.shaded(0.55)
        )
    if random.random() < 0.8:
        fit.add_livery(mesh, along, half, (DECK_M + 0.2, top - 0.1), random)


def _add_cars(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    along: Span,
    paint: Material,
    random: np.random.Generator,
) -> None:
    half = vehicle.width_m / 2
    mesh.box(along, (-half, half), (DECK_M - 0.1, DECK_M), paint, fit.WHEELS)
    for place_m, car in vehicle.carried:
        shape = MeshBuilder()
        build_car(shape, car, random)
        mesh.carry(shape, place_m, DECK_M, fit.BODY)


def _add_tank(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    along: Span,
    paint: Material,
    random: np.random.Generator,
) -> None:
    half, height = vehicle.width_m / 2, vehicle.height_m - 0.4 - DECK_M
    rings = []
    for angle in np.linspace(-1.1, 1.4, 9).tolist():
        z_m = DECK_M + height * (math.sin(angle) + 0.89) / 1.88
        inset_m = 0.35 * (1 - math.cos(angle))
        rings.append(
            Ring(
                z_m, along[1] - inset_m, along[0] + inset_m, half * math.cos(angle), 0.3
            )
        )
    shell = Shell(mesh, rings, Material(paint.bgr, 0.6), fit.BODY)
    shell.cover(3, (FLANK,), fit.any_colour(random))
    top = rings[-1].z_m
    for hatch_m in np.arange(along[0] + 1.0, along[1] - 1.0, 2.2).tolist():
        mesh.box(
            (hatch_m, hatch_m + 0.5),
            (-0.25, 0.25),
            (top, top + 0.12),
            fit.STEEL,
            fit.ROOF,
        )


def _add_tipper(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    along: Span,
    paint: Material,
    random: np.random.Generator,
) -> None:
    half, top = vehicle.width_m / 2, vehicle.height_m - random.uniform(0.6, 1.0)
    mesh.box(along, (-half, half), (DECK_M, top), paint.shaded(0.9), fit.BODY)
    for rib_m in np.arange(along[0], along[1] - 0.1, 0.85).tolist():
        mesh.side_panels(
            (rib_m, rib_m + 0.12), half, (DECK_M, top - 0.12), paint.shaded(0.62)
        )
    mesh.end_panel(along[0], (-half, half), (top - 0.7, top - 0.58), paint.shaded(0.62))
    rings = [
        Ring(top, along[1] - 0.1, along[0] + 0.1, half - 0.1, 0.1),
        Ring(top + 0.3, along[1] - 1.0, along[0] + 1.0, half * 0.35, 0.5),
    ]
    Shell(
        mesh, rings, Material((84, 104, 122)).shaded(random.uniform(0.5, 1.4)), fit.BODY
    )

"""Motorcycles and bicycles, with their riders."""

import math

import numpy as np

from roadsight.simulation.arrays import Point
from roadsight.simulation.shapes import fittings as fit
from roadsight.simulation.shapes.mesh import Material, MeshBuilder, circle
from roadsight.simulation.shapes.shell import (
    NOSE,
    NOSE_CORNER,
    NOSE_OUTER,
    TAIL,
    Ring,
    Shell,
)
from roadsight.simulation.vehicles import Vehicle


def build_motorcycle(
    mesh: MeshBuilder, vehicle: Vehicle, random: np.random.Generator
) -> None:
    paint = fit.paint_of(vehicle, random)
    front_m, rear_m = vehicle.axle_offsets_m
    _add_wheels(mesh, vehicle, half_tread_m=0.07, tyre_m=0.11)
    for axle_m in vehicle.axle_offsets_m:
        mesh.side_discs((axle_m, 0.05, vehicle.wheel_radius_m), 0.13, fit.STEEL)
    mesh.box((-0.4, 0.35), (-0.17, 0.17), (0.2, 0.62), fit.PLASTIC, fit.CHASSIS)
    for side in (-1, 1):
        fork = ((front_m, side * 0.1, 0.31), (0.45, side * 0.1, 0.95))
        mesh.tube(*fork, (0.03, 0.03), fit.STEEL, fit.CHASSIS)
    mesh.tube(
        (-0.1, -0.2, 0.28), (-0.9, -0.2, 0.45), (0.04, 0.06), fit.STEEL, fit.CHASSIS
    )
    rings = [
        Ring(0.5, 0.5, -0.4, 0.19, 0.15, 0.1),
        Ring(0.72, 0.8, rear_m - 0.25, 0.23, 0.25, 0.04),
        Ring(0.93, 0.74, rear_m - 0.28, 0.19, 0.25, -0.06),
    ]
    shell = Shell(mesh, rings, paint, fit.WHEELS)
    shell.cover(1, (NOSE, NOSE_OUTER), fit.HEADLAMP)
    shell.cover(1, (TAIL,), fit.TAIL_LAMP)
    mesh.top_panel((-0.85, -0.05), (-0.14, 0.14), 0.9, fit.BLACK)
    screen = [Ring(0.93, 0.72, 0.45, 0.18, 0.1), Ring(1.2, 0.55, 0.48, 0.13, 0.03)]
    Shell(mesh, screen, paint if random.random() < 0.5 else fit.GLASS, fit.BODY)
    if random.random() < 0.35:
        mesh.box((-1.0, -0.62), (-0.2, 0.2), (0.9, 1.2), paint, fit.BODY)
    _add_rider(mesh, vehicle, (-0.28, 0.0, 0.88), 1.15, random)


def build_bicycle(
    mesh: MeshBuilder, vehicle: Vehicle, random: np.random.Generator
) -> None:
    paint = fit.paint_of(vehicle, random)
    _add_wheels(mesh, vehicle, half_tread_m=0.022, tyre_m=0.045)
    front, rear = (
        (axle_m, 0.0, vehicle.wheel_radius_m) for axle_m in vehicle.axle_offsets_m
    )
    crank, saddle, stem = (-0.08, 0.0, 0.3), (-0.24, 0.0, 0.9), (0.36, 0.0, 0.95)
    frame = [
        (rear, crank),
        (rear, saddle),
        (crank, saddle),
        (crank, stem),
        (saddle, stem),
    ]
    for start, end in [*frame, (front, stem)]:
        mesh.tube(start, end, (0.026, 0.026), paint, fit.CHASSIS)
    _add_rider(mesh, vehicle, (-0.24, 0.0, 0.96), 0.92, random)


def _add_wheels(
    mesh: MeshBuilder, vehicle: Vehicle, half_tread_m: float, tyre_m: float
) -> None:
    radius_m = vehicle.wheel_radius_m
    mesh.part(fit.UNDER)
    for axle_m in vehicle.axle_offsets_m:
        left = circle((axle_m, half_tread_m, radius_m), radius_m)
        right = circle((axle_m, -half_tread_m, radius_m), radius_m)
        rim = circle((axle_m, half_tread_m, radius_m), radius_m - tyre_m)
        for index in range(len(left)):
            mesh.face(
                [right[index - 1], right[index], left[index], left[index - 1]], fit.TYRE
            )
            mesh.pair(
                [left[index - 1], left[index], rim[index], rim[index - 1]], fit.TYRE
            )


def _add_rider(
    mesh: MeshBuilder,
    vehicle: Vehicle,
    hip: Point,
    bulk: float,
    random: np.random.Generator,
) -> None:
    jacket = fit.any_colour(random).shaded(random.uniform(0.5, 1.0))
    trousers = Material((78, 56, 42)).shaded(random.uniform(0.4, 1.2))
    neck_x, neck_z = hip[0] + random.uniform(0.15, 0.3), vehicle.height_m - 0.26
    grip_m = vehicle.width_m / 2 - 0.04
    mesh.tube(
        (0.42, -grip_m, 1.02), (0.42, grip_m, 1.02), (0.02, 0.02), fit.BLACK, fit.BODY
    )
    for side in (-1, 1):
        lift_m = 0.1 * side if vehicle.body_type == "bicycle" else 0.0
        knee = (hip[0] + 0.36, side * 0.2 * bulk, hip[2] - 0.2 + lift_m)
        foot = (hip[0] + 0.18, side * 0.2 * bulk, 0.3 + lift_m)
        mesh.tube(foot, knee, (0.055, 0.07), trousers, fit.BODY)
        mesh.tube(knee, (hip[0], side * 0.11, hip[2]), (0.07, 0.1), trousers, fit.BODY)
        shoulder = (neck_x, side * 0.2 * bulk, neck_z - 0.07)
        mesh.tube(
            (0.42, side * grip_m, 1.04), shoulder, (0.04, 0.065), jacket, fit.BODY
        )
    torso = [
        Ring(hip[2], hip[0] + 0.13, hip[0] - 0.15, 0.17 * bulk, 0.1),
        Ring(neck_z - 0.09, neck_x + 0.11, neck_x - 0.17, 0.21 * bulk, 0.1),
        Ring(neck_z, neck_x + 0.08, neck_x - 0.08, 0.12, 0.06),
    ]
    Shell(mesh, torso, jacket, fit.BODY)
    head = []
    for angle in (-1.0, -0.4, 0.25, 0.8, 1.25):
        radius_m = 0.125 * bulk * math.cos(angle)
        z_m = neck_z + 0.12 + 0.14 * math.sin(angle)
        ends = (neck_x + 0.05 + radius_m, neck_x + 0.05 - radius_m)
        head.append(Ring(z_m, *ends, radius_m * 0.9, radius_m * 0.8))
    helmet = Shell(mesh, head, Material(fit.any_colour(random).bgr, 0.6), fit.ROOF)
    if vehicle.body_type == "bicycle":
        for band in (0, 1):
            helmet.cover(band, range(TAIL - 2), fit.SKIN)
    else:
        helmet.cover(1, (NOSE, NOSE_OUTER, NOSE_CORNER), fit.GLASS)

"""Materials, wheels, glass and lettering that several kinds of vehicle share."""

import numpy as np

from roadsight.simulation.shapes.mesh import Material, MeshBuilder, Span, circle
from roadsight.simulation.shapes.shell import NOSE, NOSE_CORNER, NOSE_OUTER, Shell
from roadsight.simulation.vehicles import PAINTS, Vehicle

UNDER, CHASSIS, WHEELS, BODY, ROOF = range(5)

BLACK = Material((14, 14, 14))
TYRE = Material((31, 31, 32))
PLASTIC = Material((42, 41, 40), 0.15)
STEEL = Material((168, 166, 162), 0.4)
GLASS = Material((36, 33, 26), 0.9)
HEADLAMP = Material((232, 228, 218), 0.9)
TAIL_LAMP = Material((26, 22, 165), 0.5)
AMBER = Material((30, 150, 240), 0.3)
PLATE = Material((226, 230, 230))
SKIN = Material((120, 146, 190))


def paint_of(vehicle: Vehicle, random: np.random.Generator) -> Material:
    """The vehicle's own shade of its named colour."""
    blue, green, red = np.add(PAINTS[vehicle.colour], random.uniform(-3, 3, 3)).tolist()
    darkest = 0.95 if vehicle.colour in ("white", "yellow", "silver") else 0.8
    return Material((blue, green, red), 0.5).shaded(random.uniform(darkest, 1.07))


def any_colour(random: np.random.Generator) -> Material:
    return Material(PAINTS[str(random.choice(list(PAINTS)))], 0.1)


def add_tyres(mesh: MeshBuilder, vehicle: Vehicle, tread_m: float) -> None:
    """The treads and inner walls, which show under the body."""
    radius_m, outer_m = vehicle.wheel_radius_m, vehicle.width_m / 2 - 0.01
    for axle_m, up_m in vehicle.hubs_m:
        outer = circle((axle_m, outer_m, up_m), radius_m)[::-1]
        inner = circle((axle_m, outer_m - tread_m, up_m), radius_m)[::-1]
        mesh.part(UNDER)
        mesh.pair(inner, BLACK)
        for index in range(len(outer)):
            mesh.pair(
                [outer[index - 1], outer[index], inner[index], inner[index - 1]], TYRE
            )


def add_wheel_faces(
    mesh: MeshBuilder, vehicle: Vehicle, random: np.random.Generator
) -> None:
    """Arches, tyre walls and rims, over the current part."""
    radius_m = vehicle.wheel_radius_m
    rim = STEEL.shaded(random.uniform(0.65, 1.3))
    rim_m = radius_m * (random.uniform(0.6, 0.7) if radius_m < 0.42 else 0.56)
    spokes = int(random.choice([5, 5, 7]))
    for axle_m, up_m in vehicle.hubs_m:
        centre = (axle_m, vehicle.width_m / 2, up_m)
        arch = [
            (x, y, max(z, radius_m * 0.6))
            for x, y, z in circle(centre, radius_m * 1.17)
        ]
        mesh.pair(arch, BLACK)
        mesh.side_discs(centre, radius_m, TYRE.shaded(1.25))
        mesh.side_discs(centre, rim_m, rim)
        outer, inner = circle(centre, rim_m * 0.86), circle(centre, rim_m * 0.3)
        for spoke in range(spokes):
            index = spoke * len(outer) // spokes
            mesh.pair([inner[index], outer[index], outer[index + 1]], rim.shaded(0.35))
        mesh.side_discs(centre, rim_m * 0.25, rim.shaded(0.6))


def add_windscreen(
    shell: Shell, band: int, up: Span, random: np.random.Generator
) -> None:
    """Glass that mirrors more sky towards its top, with seats and a driver behind."""
    glass = GLASS.shaded(random.uniform(0.8, 1.7))
    low, height = up[0], up[1] - up[0]
    for step, factor in enumerate((0.6, 1.0, 1.3, 1.6)):
        strip = (low + height * step / 4, low + height * (step + 1) / 4)
        shell.cover(band, (NOSE, NOSE_OUTER, NOSE_CORNER), glass.shaded(factor), strip)
    seats = (low + height * 0.25, low + height * 0.66)
    for along in ((-0.25, 0.25), (0.75, 1.25)):
        shell.patch(band, NOSE, glass.shaded(0.75), along, seats)
    face = (low + height * 0.52, low + height * 0.76)
    shell.patch(band, NOSE, Material((62, 68, 80), 0.9), (0.88, 1.08), face)


def add_mirrors(
    mesh: MeshBuilder, x_m: float, half_width_m: float, up: Span, material: Material
) -> None:
    for side in (-1, 1):
        across = (side * (half_width_m - 0.02), side * (half_width_m + 0.16))
        mesh.box((x_m - 0.1, x_m), across, up, material, BODY)


def add_livery(
    mesh: MeshBuilder, along: Span, y_m: float, up: Span, random: np.random.Generator
) -> None:
    """A company's stripe, badge and lettering on both flanks."""
    ink = any_colour(random)
    length_m, height_m = along[1] - along[0], up[1] - up[0]
    if random.random() < 0.6:
        stripe = (up[0], up[0] + height_m * random.uniform(0.06, 0.2))
        mesh.side_panels(along, y_m, stripe, ink)
    letter_m = min(height_m * random.uniform(0.22, 0.36), length_m / 8)
    low_m = up[0] + height_m * random.uniform(0.35, 0.5)
    x_m = along[0] + length_m * random.uniform(0.05, 0.25) + letter_m
    mesh.side_discs(
        (x_m, y_m, low_m + letter_m / 2), letter_m * 0.75, any_colour(random)
    )
    x_m += letter_m * 1.2
    for _ in range(int(random.integers(4, 9))):
        if x_m + letter_m > along[1]:
            break
        mesh.side_panels(
            (x_m, x_m + letter_m * 0.18), y_m, (low_m, low_m + letter_m), ink
        )
        for bar in random.choice(3, size=2, replace=False):
            bar_m = low_m + letter_m * 0.41 * int(bar)
            across = (x_m, x_m + letter_m * 0.6)
            mesh.side_panels(across, y_m, (bar_m, bar_m + letter_m * 0.18), ink)
        x_m += letter_m * 0.8

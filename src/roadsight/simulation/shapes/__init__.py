"""A vehicle goes in; its mesh comes out, the same every time."""

from functools import lru_cache

import numpy as np

from roadsight.simulation.shapes.cars import build_car
from roadsight.simulation.shapes.heavy import build_bus, build_truck
from roadsight.simulation.shapes.mesh import Mesh, MeshBuilder
from roadsight.simulation.shapes.two_wheelers import build_bicycle, build_motorcycle
from roadsight.simulation.vehicles import Vehicle

_BUILDERS = {
    "bus": build_bus,
    "rigid_truck": build_truck,
    "articulated_truck": build_truck,
    "motorcycle": build_motorcycle,
    "bicycle": build_bicycle,
}


@lru_cache(maxsize=256)
def mesh_of(vehicle: Vehicle) -> Mesh:
    builder = MeshBuilder()
    build = _BUILDERS.get(vehicle.body_type, build_car)
    build(builder, vehicle, np.random.default_rng([vehicle.look, 1]))
    return builder.build()

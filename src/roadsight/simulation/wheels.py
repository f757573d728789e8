"""Where a vehicle's wheels are, on the side that faces a camera."""

import numpy as np

from roadsight.simulation.arrays import Floats
from roadsight.simulation.camera import Camera, Pose
from roadsight.simulation.shapes.heavy import DECK_M, SPARE_HUB_M
from roadsight.simulation.shapes.mesh import circle
from roadsight.simulation.vehicles import Vehicle


def near_hubs(vehicle: Vehicle, pose: Pose, camera: Camera) -> Floats:
    """(N, 4) metres forward, left and up, and the radius. The axles come first, from
    the front; then any spare wheel, and those of carried cars."""
    eye = np.subtract(camera.position, (pose.x_m, pose.y_m, 0.0)) @ pose.rotation()
    single_track = vehicle.vehicle_class in ("motorcycle", "bicycle")
    side = 0.0 if single_track else np.sign(eye[1]) / 2
    y_m, radius_m = side * vehicle.width_m, vehicle.wheel_radius_m
    hubs = [(x_m, y_m, z_m, radius_m) for x_m, z_m in vehicle.hubs_m]
    if vehicle.spare_wheel_m is not None:
        hubs.append((vehicle.spare_wheel_m, y_m, SPARE_HUB_M, radius_m))
    hubs += [
        (place_m + x_m, side * car.width_m, DECK_M + z_m, car.wheel_radius_m)
        for place_m, car in vehicle.carried
        for x_m, z_m in car.hubs_m
    ]
    return np.array(hubs)


def wheel_boxes(vehicle: Vehicle, pose: Pose, camera: Camera) -> Floats:
    """(N, 4) xyxy in pixels, hidden or not, in the order of `near_hubs`."""
    rims = [
        camera.project_posed(np.array(circle((x_m, y_m, z_m), radius_m)), pose)
        for x_m, y_m, z_m, radius_m in near_hubs(vehicle, pose, camera).tolist()
    ]
    return np.hstack([np.min(rims, axis=1), np.max(rims, axis=1)])

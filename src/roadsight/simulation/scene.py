"""One camera's view of its site, and what is truly in it at any moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np

from roadsight.simulation.arrays import Floats, Picture
from roadsight.simulation.camera import NEAR_M, Camera, Pose
from roadsight.simulation.light import Light
from roadsight.simulation.occlusion import back_to_front, hiding_pairs
from roadsight.simulation.props import Prop
from roadsight.simulation.roads import Road
from roadsight.simulation.shapes import mesh_of
from roadsight.simulation.sprites import SUBPIXEL_BITS, Sprite, fixed_point
from roadsight.simulation.trips import Trip
from roadsight.simulation.vehicles import Vehicle
from roadsight.simulation.wheels import near_hubs

Box = tuple[float, float, float, float]
Fractions = tuple[float, float]

_MASK_PX = 40
_UNIT_BOX = np.array(
    [(x, y, z) for x in (-0.55, 0.55) for y in (-0.7, 0.7) for z in (0, 1.25)]
)


class Line(NamedTuple):
    """A counting line, between two points given as fractions of the picture."""

    name: str
    start: Fractions
    end: Fractions


class GroundPoint(NamedTuple):
    """A point of the picture, in fractions, and its place on the ground."""

    point: Fractions
    metres: tuple[float, float]


@dataclass(frozen=True)
class Sighting:
    """A vehicle in one frame.

    `xyxy` is in pixels, around all of it that is inside the picture, hidden or not.
    `truncation` is the share of it outside the picture, and `visibility` the share that
    is inside and not hidden.
    """

    trip: Trip = field(repr=False)
    pose: Pose
    xyxy: Box
    visibility: float
    truncation: float
    hidden_by_props: tuple[int, ...] = field(repr=False)

    @property
    def vehicle(self) -> Vehicle:
        return self.trip.vehicle

    @property
    def position(self) -> tuple[float, float]:
        """The middle of the box's lower edge."""
        return (self.xyxy[0] + self.xyxy[2]) / 2, self.xyxy[3]


class _Silhouette(NamedTuple):
    trip: Trip
    pose: Pose
    outline: Floats
    truncation: float


class Standing(NamedTuple):
    """The props that are in the picture, from back to front."""

    sprites: list[Sprite]
    footprints: Floats
    boxes: Floats


@dataclass(frozen=True, eq=False)
class Scene:
    """A camera, what stands before it and what passes it. `look` seeds the paving."""

    id: str
    camera: Camera
    road: Road
    props: Sequence[Prop]
    trips: Sequence[Trip]
    lines: Sequence[Line] = ()
    ground: Sequence[GroundPoint] = ()
    light: Light = field(default_factory=Light)
    look: int = 0

    def sightings(self, time_s: float) -> list[Sighting]:
        """The vehicles in the picture, wholly hidden ones too, from back to front."""
        present = np.flatnonzero(
            (self._spans_s[:, 0] <= time_s) & (time_s <= self._spans_s[:, 1])
        )
        found = (
            self._silhouette(self.trips[index], time_s) for index in present.tolist()
        )
        shapes = [shape for shape in found if shape is not None]
        if not shapes:
            return []
        boxes = np.array(
            [(*one.outline.min(axis=0), *one.outline.max(axis=0)) for one in shapes]
        )
        footprints = np.array(
            [footprint(shape.trip.vehicle, shape.pose) for shape in shapes]
        )
        standing = self.standing
        vehicles = hiding_pairs(footprints, boxes, footprints, boxes, self.camera)
        props = hiding_pairs(
            footprints, boxes, standing.footprints, standing.boxes, self.camera
        )
        sightings = []
        for index in back_to_front(vehicles):
            trip, pose, outline, truncation = shapes[index]
            unhidden = _unhidden_share(
                outline,
                [shapes[hider].outline for hider in vehicles[index]],
                [standing.sprites[hider] for hider in props[index]],
            )
            box: Box = tuple(boxes[index].tolist())
            visibility = unhidden * (1 - truncation)
            sightings.append(
                Sighting(trip, pose, box, visibility, truncation, tuple(props[index]))
            )
        return sightings

    def box(self, trip: Trip, time_s: float) -> Box | None:
        """One vehicle's `xyxy` in pixels, or None while it is out of the picture."""
        present = trip.times_s[0] <= time_s <= trip.times_s[-1]
        shape = self._silhouette(trip, time_s) if present else None
        if shape is None:
            return None
        left, top = shape.outline.min(axis=0).tolist()
        right, bottom = shape.outline.max(axis=0).tolist()
        return left, top, right, bottom

    def wheels(self, sighting: Sighting) -> Floats:
        """The near side's hubs in pixels (axles, 2), front first, hidden or not."""
        vehicle, pose = sighting.vehicle, sighting.pose
        hubs = near_hubs(vehicle, pose, self.camera)[: vehicle.axles]
        return self.camera.project(pose.to_world(hubs[:, :3]))

    @cached_property
    def standing(self) -> Standing:
        drawn = [(prop, prop.draw(self.camera, self.light)) for prop in self.props]
        drawn.sort(key=lambda pair: self.camera.distance_m(pair[0].pose))
        sprites = [sprite for _, sprite in drawn if sprite]
        rows = [(*prop.pose, *prop.half_size_m) for prop, sprite in drawn if sprite]
        footprints = np.array(rows).reshape(-1, 5)
        boxes = np.array([sprite.bounds for sprite in sprites], dtype=float).reshape(
            -1, 4
        )
        hiders = hiding_pairs(footprints, boxes, footprints, boxes, self.camera)
        # Two trees have no side worth the name, so the nearer one is in front.
        slim = footprints[:, 3:].max(axis=1, initial=0.0) < 1
        order = back_to_front(
            [
                [
                    hider
                    for hider in found
                    if hider < index or not (slim[hider] and slim[index])
                ]
                for index, found in enumerate(hiders)
            ]
        )
        return Standing(
            [sprites[index] for index in order], footprints[order], boxes[order]
        )

    @cached_property
    def _spans_s(self) -> Floats:
        return np.array([trip.times_s[[0, -1]] for trip in self.trips]).reshape(-1, 2)

    def _silhouette(self, trip: Trip, time_s: float) -> _Silhouette | None:
        camera, vehicle, pose = self.camera, trip.vehicle, trip.pose_at(time_s)
        around = _UNIT_BOX * (vehicle.length_m, vehicle.width_m, vehicle.height_m)
        seen = camera.homogeneous(pose.to_world(around))
        size = (camera.width, camera.height)
        before = (seen < (0, 0, NEAR_M)).all(axis=0)
        if before.any() or (seen[:, :2] > seen[:, 2:] * size).all(axis=0).any():
            return None
        pixels = camera.project_posed(mesh_of(vehicle).outline, pose)
        whole: Picture = cv2.convexHull(pixels.astype(np.float32))[:, 0]
        if ((whole >= 0) & (whole <= size)).all():
            return _Silhouette(trip, pose, whole, 0.0)
        inside = _clip_to_picture(whole, size)
        area = cv2.contourArea(inside) if len(inside) > 2 else 0.0
        if area < 1:
            return None
        return _Silhouette(
            trip, pose, inside, max(1 - area / cv2.contourArea(whole), 0.0)
        )


def footprint(vehicle: Vehicle, pose: Pose) -> tuple[float, ...]:
    return (*pose, vehicle.length_m / 2, vehicle.width_m / 2)


def _clip_to_picture(outline: Floats, size: tuple[int, int]) -> Picture:
    points: list[list[float]] = outline.tolist()
    for axis, edge, inward in (
        (0, 0, 1),
        (0, size[0], -1),
        (1, 0, 1),
        (1, size[1], -1),
    ):
        kept = []
        for previous, point in zip(points[-1:] + points[:-1], points, strict=True):
            was, now = (previous[axis] - edge) * inward, (point[axis] - edge) * inward
            if (was < 0) != (now < 0):
                share = was / (was - now)
                kept.append(
                    [a + (b - a) * share for a, b in zip(previous, point, strict=True)]
                )
            if now >= 0:
                kept.append(point)
        points = kept
    clipped: Picture = np.clip(np.reshape(points, (-1, 2)), 0, size)
    return clipped.astype(np.float32)


def _unhidden_share(
    outline: Floats, vehicles: list[Floats], props: list[Sprite]
) -> float:
    if not vehicles and not props:
        return 1.0
    corner = outline.min(axis=0)
    scale = _MASK_PX / np.maximum(outline.max(axis=0) - corner, 1.0)
    mask = np.zeros((_MASK_PX, _MASK_PX), np.uint8)
    cv2.fillConvexPoly(
        mask, fixed_point((outline - corner) * scale), 1, shift=SUBPIXEL_BITS
    )
    whole = cv2.countNonZero(mask)
    for hider in vehicles:
        cv2.fillConvexPoly(
            mask, fixed_point((hider - corner) * scale), 0, shift=SUBPIXEL_BITS
        )
    for sprite in props:
        shift = (np.add(sprite.bounds[:2], 0.5) - corner) * scale - 0.5
        placing = np.column_stack([np.diag(scale), shift])
        mask[cv2.warpAffine(sprite.pixels, placing, mask.shape)[..., 3] > 127] = 0
    return cv2.countNonZero(mask) / max(whole, 1)

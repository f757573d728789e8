"""Makes new vehicles of the few real ones: other axles, and things in front of them."""

from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from roadsight import boxes
from roadsight.axles.line import diameters
from roadsight.files import decode_jpeg
from roadsight.records import Array
from roadsight.training.wheels.examples import OTHER, OWN, Example


class Shown(NamedTuple):
    """An example with its picture decoded."""

    picture: Array
    vehicle: Array
    wheels: Array
    kinds: Array
    visible: Array

    @classmethod
    def of(cls, example: Example) -> Shown:
        return cls(
            decode_jpeg(example.jpeg),
            example.vehicle,
            example.wheels,
            example.kinds,
            example.visible,
        )


def spliced(shown: Shown, random: Generator) -> Shown:
    """Repeats or leaves out the strip between two hubs of a group, so that the net
    counts what it sees, and not what such trucks mostly have."""
    own = shown.wheels[shown.kinds == OWN]
    own = own[np.argsort(own[:, 0])]
    hubs = boxes.centres(own)
    steps, sizes = np.diff(hubs, axis=0), own[1:, 3] - own[1:, 1]
    close = (steps[:, 0] < 1.6 * sizes) & (steps[:, 0] > 0.7 * sizes)
    pairs = np.flatnonzero(close & (np.abs(steps[:, 1]) < 0.1 * sizes))
    width = shown.picture.shape[1]
    if len(own) < 3 or not len(pairs) or hubs[0, 0] < 0 or hubs[-1, 0] > width:
        return shown
    pair = random.choice(pairs)
    ends = hubs[pair : pair + 2, 0].astype(int)
    # The left part ends at one hub, and the right part goes on from the other.
    stop, resume = ends[::-1] if random.random() < 0.65 else ends
    across = boxes.centres(shown.wheels)[:, 0].astype(int)
    left, right = across <= stop, across > resume
    shift = stop - resume
    return Shown(
        np.hstack([shown.picture[:, :stop], shown.picture[:, resume:]]),
        shown.vehicle + np.array([0, 0, shift, 0]),
        np.vstack([shown.wheels[left], shown.wheels[right] + np.array([shift, 0] * 2)]),
        np.concatenate([shown.kinds[left], shown.kinds[right]]),
        np.concatenate([shown.visible[left], shown.visible[right]]),
    )


def overlapped(shown: Shown, other: Shown, random: Generator) -> Shown:
    """With the other vehicle in a nearer lane, or else carried as a load."""
    own = shown.wheels[shown.kinds == OWN]
    x = shown.vehicle[0] + _length(shown) * random.uniform(-0.1, 1.1)
    if len(own) > 2 and random.random() < 0.2:
        scale, drop = random.uniform((0.5, -1.5), (0.7, -1.1))
    else:
        scale, drop = random.uniform((0.55, 0.25), (1.2, 1.9))
    return _beside(shown, other, scale, (x, 0.5), drop, _outline)


def queued(shown: Shown, other: Shown, random: Generator) -> Shown:
    """With the other vehicle close by in the same lane, or smaller in one beyond, so
    that its wheels are about in line."""
    end = int(random.integers(2))
    gap = (2 * end - 1) * _length(shown) * random.uniform(0, 0.08)
    scale = random.uniform(0.45, 1.1)
    drop = random.uniform(-0.1, 0.15) - random.uniform(0.3, 1) * max(1 - scale, 0)
    place = (shown.vehicle[2 * end] + gap, 1 - end)
    return _beside(shown, other, scale, place, drop, _block)


def _beside(
    shown: Shown,
    other: Shown,
    wheel_scale: float,
    place: tuple[float, float],
    drop: float,
    mask: Callable[[Array, Array], Array],
) -> Shown:
    """`place` is an x, and the share of the other's length that lies left of it.
    `wheel_scale` and `drop` below the road are in diameters of this one's wheels."""
    own, theirs = (each.wheels[each.kinds == OWN] for each in (shown, other))
    if not (len(own) and len(theirs)):
        return shown
    size = np.median(diameters(own))
    scale = size * wheel_scale / np.median(diameters(theirs))
    source = boxes.clipped(other.vehicle, *other.picture.shape[1::-1]).astype(int)
    sides = ((source[2:] - source[:2]) * scale).astype(int)
    if sides.min() < 8 or sides[0] > 2 * _length(shown):
        return shown
    x, share = place
    ground = np.interp(x, *own[np.argsort(own[:, 0])][:, [0, 3]].T)
    corner = np.array([x - share * sides[0], ground + drop * size - sides[1]]).astype(
        int
    )
    patch = other.picture[source[1] : source[3], source[0] : source[2]]
    theirs = (theirs - np.tile(source[:2], 2)) * scale
    patch = cv2.resize(patch, sides.tolist())
    shown = _covered(shown, patch, mask(sides, theirs), corner)
    return shown._replace(
        wheels=np.vstack([shown.wheels, theirs + np.tile(corner, 2)]),
        kinds=np.append(shown.kinds, np.full(len(theirs), OTHER)),
        visible=np.append(shown.visible, other.visible[other.kinds == OWN]),
    )


def _length(shown: Shown) -> float:
    return float(shown.vehicle[2] - shown.vehicle[0])


def obstructed(shown: Shown, other: Shown, random: Generator) -> Shown:
    """With a pole, or a bush or wall made of any texture, in front of it."""
    length, height = shown.vehicle[2:] - shown.vehicle[:2]
    pole = random.random() < 0.55
    wide = height * (random.uniform(0.03, 0.13) if pole else random.uniform(0.3, 1.2))
    top = shown.vehicle[3] - height * (2 if pole else random.uniform(0.2, 0.7))
    corner = np.array([shown.vehicle[0] + length * random.random() - wide / 2, top])
    sides = np.array([wide + 1, max(len(shown.picture) - top, 2)]).astype(int)
    texture = other.picture[: 1 + len(other.picture) // 4, : 4 if pole else 90]
    if random.random() < 0.3:
        texture = random.integers(0, 256, (1, 1, 3), np.uint8)
    opacity = np.ones(sides[::-1], np.float32)
    patch = cv2.resize(texture, sides.tolist())
    return _covered(shown, patch, opacity, corner.astype(int))


def with_spare(shown: Shown, random: Generator) -> Shown:
    """With a copy of one of a truck's wheels, hung on its side."""
    own = shown.wheels[(shown.kinds == OWN) & (shown.visible > 0.9)]
    if len(own) < 3:
        return shown
    box = boxes.clipped(random.choice(own), *shown.picture.shape[1::-1]).astype(int)
    sides = box[2:] - box[:2]
    x = random.uniform(shown.vehicle[0], shown.vehicle[2])
    level = np.interp(x, *own[np.argsort(own[:, 0])][:, :2].T)
    corner = np.array([x, level - sides[1] * random.uniform(0.5, 1.8)]).astype(int)
    spare = np.concatenate([corner, corner + sides])
    if sides.min() < 8 or boxes.intersections(shown.wheels, spare[None]).any():
        return shown
    opacity = np.zeros(sides[::-1], np.float32)
    _add_disc(opacity, box - np.tile(box[:2], 2))
    patch = shown.picture[box[1] : box[3], box[0] : box[2]].copy()
    _covered(shown, patch, opacity, corner)
    return shown._replace(
        wheels=np.vstack([shown.wheels, spare]),
        kinds=np.append(shown.kinds, OTHER),
        visible=np.append(shown.visible, 1),
    )


def _outline(sides: Array, wheels: Array) -> Array:
    """Roughly a car's, since no set has masks."""
    corners = [(0, 0.85), (0, 0.42), (0.2, 0.06), (0.8, 0.06), (1, 0.42), (1, 0.85)]
    opacity = np.zeros(sides[::-1], np.float32)
    cv2.fillConvexPoly(opacity, np.multiply(corners, sides).astype(np.int32), 1)
    for wheel in wheels:
        _add_disc(opacity, wheel)
    return cv2.blur(opacity, (3, 3), borderType=cv2.BORDER_CONSTANT)


def _block(sides: Array, _: Array) -> Array:
    opacity = np.ones(sides[::-1], np.float32)
    return cv2.blur(opacity, (7, 3), borderType=cv2.BORDER_CONSTANT)


def _add_disc(opacity: Array, xyxy: Array) -> None:
    ellipse = (boxes.centres(xyxy).tolist(), (xyxy[2:] - xyxy[:2]).tolist(), 0)
    cv2.ellipse(opacity, ellipse, 1, -1)


def _covered(shown: Shown, patch: Array, opacity: Array, corner: Array) -> Shown:
    """Draws on its picture."""
    place = np.concatenate([corner, corner + patch.shape[1::-1]])
    left, top, right, bottom = inside = boxes.clipped(
        place, *shown.picture.shape[1::-1]
    )
    if not boxes.areas(inside):
        return shown
    window = np.s_[
        top - corner[1] : bottom - corner[1], left - corner[0] : right - corner[0]
    ]
    under = shown.picture[top:bottom, left:right]
    under[:] = cv2.blendLinear(
        patch[window], under, opacity[window], 1 - opacity[window]
    )
    local = boxes.clipped(shown.wheels - np.tile(corner, 2), *patch.shape[1::-1])
    hidden = [
        opacity[y0:y1, x0:x1].sum() for x0, y0, x1, y1 in local.round().astype(int)
    ]
    shares = np.minimum(hidden / np.maximum(boxes.areas(shown.wheels), 1), 1)
    return shown._replace(visible=shown.visible * (1 - shares))

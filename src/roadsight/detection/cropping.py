"""Decides which detections are worth a crop, and cuts them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from roadsight import boxes
from roadsight.files import encode_jpeg
from roadsight.records import Array, Crop, Detections
from roadsight.video.frame import Frame

MARGIN = 0.06
MAX_SIDE_PX = 512
MAX_JPEG_BYTES = 64_000
MIN_SCORE = 0.3
MOVING_INTERVAL_S = 0.5
STANDING_INTERVAL_S = 5.0
_LINK_IOU = 0.2
_MOVED_BELOW_IOU = 0.7
_FORGET_AFTER_S = 0.6


def cut(frame: Frame, xyxy: Array) -> Array:
    """The vehicle with a little margin, as the crop net and the bestshots have it."""
    return frame.fitted(MAX_SIDE_PX, region_of(frame, xyxy))


def region_of(frame: Frame, xyxy: Array) -> tuple[int, int, int, int]:
    """The part of the frame that a box's crop shows."""
    left, top, right, bottom = xyxy.tolist()
    across, down = MARGIN * (right - left), MARGIN * (bottom - top)
    return (
        max(0, math.floor(left - across)),
        max(0, math.floor(top - down)),
        min(frame.width, math.ceil(right + across)),
        min(frame.height, math.ceil(bottom + down)),
    )


@dataclass(slots=True)
class Link:
    xyxy: Array
    seen_s: float
    cropped_xyxy: Array
    cropped_s: float = -math.inf
    cropped_overlap: float = 0
    crops: int = 0


class Cropper:
    """Links boxes by overlap alone, with no help from the tracker.

    A vehicle is cropped at its first `first_crops` sightings, so that a short track
    has its bestshots; then twice a second while it moves, and seldom while it stands.
    """

    def __init__(
        self,
        describe: Callable[[Array], Array],
        first_crops: int,
        links: list[Link] | None = None,
    ) -> None:
        """`links` is its whole state, which it changes in place."""
        self._describe = describe
        self._first_crops = first_crops
        self._links = [] if links is None else links

    def crops(self, frame: Frame, found: Detections) -> dict[int, Crop]:
        links = self._link(frame.time_s, found)
        if not links:
            return {}
        overlaps = _covered_by_nearer(found)
        last_cropped = np.array([link.cropped_xyxy for link in links.values()])
        moved = (
            boxes.iou(found.xyxy[list(links)], last_cropped).diagonal()
            < _MOVED_BELOW_IOU
        )
        crops = {}
        for (row, link), has_moved in zip(links.items(), moved, strict=True):
            new_view = has_moved or overlaps[row] < link.cropped_overlap - 0.2
            interval_s = MOVING_INTERVAL_S if new_view else STANDING_INTERVAL_S
            due = (
                frame.time_s - link.cropped_s >= interval_s
                and found.scores[row] >= MIN_SCORE
            )
            if due or link.crops < self._first_crops:
                crops[row] = crop_of(
                    frame,
                    found.xyxy[row],
                    found.scores[row],
                    overlaps[row],
                    self._describe,
                )
                link.cropped_xyxy, link.cropped_s = found.xyxy[row], frame.time_s
                link.cropped_overlap = float(overlaps[row])
                link.crops += 1
        return crops

    def _link(self, time_s: float, found: Detections) -> dict[int, Link]:
        earlier = self._links
        overlaps = boxes.iou(
            found.xyxy, np.array([link.xyxy for link in earlier]).reshape(-1, 4)
        )
        links = {}
        for row, xyxy in enumerate(found.xyxy):
            if earlier and overlaps[row, best := overlaps[row].argmax()] >= _LINK_IOU:
                overlaps[:, best] = 0
                links[row] = earlier[best]
                links[row].xyxy, links[row].seen_s = xyxy, time_s
            elif found.scores[row] >= MIN_SCORE:
                links[row] = Link(xyxy, time_s, xyxy)
        missed = [
            link for link in earlier if 0 < time_s - link.seen_s < _FORGET_AFTER_S
        ]
        self._links[:] = [*links.values(), *missed]
        return links


def crop_of(
    frame: Frame,
    xyxy: Array,
    score: float,
    overlap: float,
    describe: Callable[[Array], Array],
) -> Crop:
    picture = cut(frame, xyxy)
    for quality in (88, 70, 45, 20, 5):
        if len(jpeg := encode_jpeg(picture, quality)) < MAX_JPEG_BYTES:
            break
    left, top, right, bottom = xyxy.round(1).tolist()
    return Crop(
        frame.time_s,
        (left, top, right, bottom),
        float(score),
        jpeg,
        describe(picture),
        sharpness(picture),
        float(overlap),
    )


def sharpness(picture: Array) -> float:
    """The share of the picture's contrast that one more blur takes away, in its more
    blurred direction. It hardly depends on light or paint."""
    grey = cv2.extractChannel(picture, 1)
    shares = []
    for across, down in ((1, 0), (0, 1)):
        blurred = cv2.blur(grey, (1 + 6 * across, 1 + 6 * down))
        before, after = (
            cv2.norm(cv2.Sobel(each, cv2.CV_16S, across, down), cv2.NORM_L2)
            for each in (grey, blurred)
        )
        shares.append(1 - after / before if before else 0)
    return float(np.clip(min(shares) / 0.65, 0, 1))


def _covered_by_nearer(found: Detections) -> Array:
    """Of two vehicles, the one whose box reaches lower in the picture is in front."""
    bottoms = found.xyxy[:, 3]
    in_front = (bottoms > bottoms[:, None]) & (found.scores >= MIN_SCORE)
    shares: Array = (boxes.covered_share(found.xyxy, found.xyxy) * in_front).sum(axis=1)
    return shares.clip(0, 1)

"""From a track to a passage with its bestshots and attributes."""

import math
from dataclasses import dataclass, replace

from roadsight.attributes import CropOutputs, describe, likeliest_class
from roadsight.attributes.siglip import SIGLIP_ID, mean_direction
from roadsight.bestshots import Shot, picked
from roadsight.files import decode_jpeg
from roadsight.passages import Bestshot, Passage
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Site
from roadsight.records import VEHICLE_CLASSES, VIEWPOINTS, Array, Attribute

_SIDE_ON = {"side": 1, "front_side": 0.5, "rear_side": 0.5}


@dataclass(frozen=True, slots=True)
class Track:
    """What tracking knows of a vehicle."""

    passage: Passage
    """With no bestshots, attributes or axles yet."""
    candidates: tuple[Shot, ...]
    class_votes: Array
    """The detector's, by VEHICLE_CLASSES; zeros where it has no opinion."""
    monochrome: bool
    size: tuple[int, int]
    """Width and height of the frames."""


def described(track: Track, camera: Camera, site: Site, models: Models) -> Passage:
    pictures = [decode_jpeg(shot.crop.jpeg) for shot in track.candidates]
    glances = models.crop_net.many(pictures)
    shots = picked(
        track.candidates,
        [glance.quality for glance in glances],
        [_side_on(glance) for glance in glances],
        track.size,
        camera.bestshots or site.bestshots,
    )
    settings, values = site.attributes, models.recogniser.values
    looks = [models.recogniser(pictures[row], glances[row], settings) for row in shots]
    outputs = [output for output, _ in looks]
    embeddings = [embedding for _, embedding in looks if embedding is not None]

    votes = track.class_votes
    vehicle_class = likeliest_class(votes, outputs, settings, values["body_type"])
    # A class that the body types themselves decided is no second opinion on them.
    seconded = votes.any() and vehicle_class == VEHICLE_CLASSES[votes.argmax()]
    context = (vehicle_class if seconded else None, track.monochrome, settings, values)
    bestshots = tuple(
        Bestshot(
            shot.crop.time_s,
            shot.crop.xyxy,
            shot.quality,
            _rounded(describe([output], *context)),
            jpeg=shot.crop.jpeg,
        )
        for shot, output in zip(shots.values(), outputs, strict=True)
    )
    return replace(
        track.passage,
        vehicle_class=vehicle_class,
        attributes=_rounded(describe(outputs, *context)),
        bestshots=bestshots,
        other_descriptors={SIGLIP_ID: mean_direction(embeddings)} if embeddings else {},
    )


def why_unknown(passage: Passage, site: Site) -> str | None:
    """Why a passage has no attribute at all, or None where it has one."""
    if any(each.value is not None for each in passage.attributes.values()):
        return None
    sizes_px = [
        math.sqrt((right - left) * (bottom - top))
        for left, top, right, bottom in (shot.xyxy for shot in passage.bestshots)
    ]
    if sizes_px and max(sizes_px) < site.attributes.min_size_px:
        return f"too small to recognise: under {site.attributes.min_size_px:g} px"
    return "no vehicle was recognised"


def _side_on(outputs: CropOutputs) -> float:
    shares = [_SIDE_ON.get(viewpoint, 0) for viewpoint in VIEWPOINTS]
    return float(outputs.probabilities["viewpoint"] @ shares)


def _rounded(attributes: dict[str, Attribute]) -> dict[str, Attribute]:
    return {
        name: Attribute(each.value, each.confidence and round(each.confidence, 3))
        for name, each in attributes.items()
    }

"""From a track to a passage with its bestshots and attributes."""

from dataclasses import dataclass, replace

from roadsight.attributes import describe, likeliest_class
from roadsight.bestshots import Shot
from roadsight.files import decode_jpeg
from roadsight.passages import Bestshot, Passage
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Site
from roadsight.records import Array, Attribute


@dataclass(frozen=True, slots=True)
class Track:
    """What tracking knows of a vehicle."""

    passage: Passage
    """With no bestshots, attributes or axles yet."""
    candidates: tuple[Shot, ...]
    class_votes: Array
    """The detector's, by VEHICLE_CLASSES."""
    monochrome: bool
    size: tuple[int, int]
    """Width and height of the frames."""


def described(track: Track, camera: Camera, site: Site, models: Models) -> Passage:
    shots = track.candidates
    outputs = [models.crop_net(decode_jpeg(shot.crop.jpeg)) for shot in shots]
    vehicle_class = likeliest_class(track.class_votes, outputs, site.attributes)
    context = (vehicle_class, track.monochrome, site.attributes)
    bestshots = tuple(
        Bestshot(
            shot.crop.time_s,
            shot.crop.xyxy,
            shot.quality,
            _rounded(describe([output], *context)),
            jpeg=shot.crop.jpeg,
        )
        for shot, output in zip(shots, outputs, strict=True)
    )
    return replace(
        track.passage,
        vehicle_class=vehicle_class,
        attributes=_rounded(describe(outputs, *context)),
        bestshots=bestshots,
    )


def _rounded(attributes: dict[str, Attribute]) -> dict[str, Attribute]:
    return {
        name: Attribute(each.value, each.confidence and round(each.confidence, 3))
        for name, each in attributes.items()
    }

"""The last steps of a passage: axles, cross-checks, and what its camera may keep."""

from dataclasses import replace

from roadsight.passages import Axles, Passage
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Keep, Site


def finished(
    passage: Passage, size: tuple[int, int], camera: Camera, site: Site, models: Models
) -> Passage:
    """`size` is that of the frames."""
    return _kept(passage, camera.keep)


def _kept(passage: Passage, keep: Keep) -> Passage:
    if keep == "counts":
        passage = replace(passage, attributes={}, axles=Axles(), changes=())
    if keep == "pictures":
        return passage
    return replace(
        passage,
        bestshots=(),
        descriptor=None,
        descriptor_model=None,
        other_descriptors={},
    )

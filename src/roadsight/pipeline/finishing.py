"""The last steps of a passage: axles, cross-checks, and what its camera may keep."""

from dataclasses import replace

from roadsight.attributes.cross_checks import AXLES, GIVEN, cross_checked, table_of
from roadsight.axles import classified, with_axles
from roadsight.passages import Axles, Passage
from roadsight.pipeline.models import Models
from roadsight.pipeline.site import Camera, Keep, Site
from roadsight.records import Attribute


def finished(
    passage: Passage, size: tuple[int, int], camera: Camera, site: Site, models: Models
) -> Passage:
    """`size` is that of the frames."""
    if camera.keep != "counts":
        passage = with_axles(passage, size, models.wheels, site.axles)
    return _kept(_cross_checked(passage, site, models), camera.keep)


def needed_later(passage: Passage, keep: Keep) -> Passage:
    """A described passage, without what `finished` would neither use nor keep."""
    if keep == "pictures":
        return passage
    # Axles are counted on the bestshots.
    bestshots = passage.bestshots if keep == "attributes" else ()
    return replace(passage, bestshots=bestshots, descriptor=None, other_descriptors={})


def _cross_checked(passage: Passage, site: Site, models: Models) -> Passage:
    axles, zero_shot = passage.axles, models.recogniser.zero_shot
    count = None if axles.count is None else str(axles.count)
    facts = {
        **passage.attributes,
        **{name: Attribute(getattr(passage, name), 1) for name in GIVEN},
        AXLES: Attribute(count, axles.confidence),
    }
    rules = table_of(site.cross_checks, zero_shot.catalogue.rules if zero_shot else ())
    facts, changes = cross_checked(facts, rules)
    for change in changes:
        if change.attribute == AXLES:
            axles = Axles(reason=f"withdrawn by a cross-check: {change.rule}")
    attributes = {
        name: each for name, each in facts.items() if name not in (AXLES, *GIVEN)
    }
    body_type = attributes.get("body_type", Attribute()).value
    axles = classified(axles, body_type, passage.vehicle_class)
    return replace(passage, attributes=attributes, axles=axles, changes=changes)


def _kept(passage: Passage, keep: Keep) -> Passage:
    if keep == "counts":
        passage = replace(passage, attributes={}, axles=Axles(), changes=())
    if keep == "pictures":
        return passage
    return replace(needed_later(passage, keep), bestshots=(), descriptor_model=None)

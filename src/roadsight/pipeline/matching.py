"""Searches a store for one vehicle, and says how likely each match is."""

from dataclasses import replace

from roadsight.pipeline.calibrations import calibration_of
from roadsight.pipeline.tracing import journeys_through
from roadsight.reid.calibration import RIVALS
from roadsight.reid.places import Places
from roadsight.reid.probability import Itineraries, Sought, at_one_camera
from roadsight.store import Filters, Match, Store

_SUREST = 0.999
"""No calibration has the examples to vouch for more."""


def matches_of(
    sought: Sought, store: Store, filters: Filters, limit: int, places: Places
) -> list[Match]:
    """The filters choose what is shown. Each match competes with all the passages of
    its camera, so that they do not change its probability."""
    own = {each.id for each in sought.passages}

    def others(found: list[Match]) -> list[Match]:
        return [match for match in found if match.passage.id not in own]

    look = sought.descriptor, sought.model
    matches = others(store.nearest(*look, filters, limit + len(own)))[:limit]
    if (calibration := calibration_of(sought.model)) is None:
        return matches
    counts = {
        camera: count
        for (camera, model), count in store.described(main_only=False).items()
        if model == sought.model
    }
    chances: dict[str, float] = {}
    cameras = sorted({match.passage.camera for match in matches})
    nearest = others(store.nearest_at(*look, cameras, RIVALS + len(own)))
    for camera in cameras:
        rivals = [each for each in nearest if each.passage.camera == camera][:RIVALS]
        rivals += [match for match in matches if match.passage.camera == camera]
        pairs = {
            each.passage.id: (each.passage, each.similarity or 0) for each in rivals
        }
        count = counts.get(camera, 0)
        count -= sum(each.camera == camera for each in sought.passages)
        among = max(count, len(pairs)), max(len(counts), 1)
        chances |= at_one_camera(sought, [*pairs.values()], *among, calibration, places)
    everyone = own | {match.passage.id for match in matches}
    itineraries = Itineraries(journeys_through(store, everyone, 0) if own else [])

    def chance(match: Match) -> float:
        found = match.passage
        revised = itineraries.revised(chances[found.id], sought.passages, found)
        return round(min(revised, _SUREST), 3)

    return [replace(match, match_probability=chance(match)) for match in matches]

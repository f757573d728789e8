"""`search`: a store's passages, ranked by likeness to a picture or a passage."""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from roadsight.api.arguments import (
    Moment,
    PathLike,
    Values,
    find_passage,
    known_names,
    listed,
    moment,
    of_cameras,
)
from roadsight.api.options import overridden
from roadsight.api.pictures import pixels_of
from roadsight.attributes.description import COARSE_BODY_TYPES
from roadsight.detection.detector import ModelSettings, Preset
from roadsight.detection.subject import Candidate, candidates
from roadsight.errors import StoreError, UsageError
from roadsight.passages import Passage, Recording
from roadsight.pipeline.models import load_models
from roadsight.records import BODY_TYPES, COLOURS, VEHICLE_CLASSES, Array
from roadsight.store import Filters, Match, Store, open_store

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class SearchResult:
    matches: list[Match]
    zones: dict[str, ZoneInfo]
    """Each camera's time zone."""
    vehicles: Sequence[Candidate] = ()
    """Those found in the picture, the most prominent first."""
    taken: Candidate | None = None


def search(
    store: PathLike,
    *,
    image: PathLike | Array | None = None,
    passage: str | None = None,
    vehicle: int = 1,
    camera: Values = (),
    vehicle_class: Values = (),
    body_type: Values = (),
    colour: Values = (),
    since: Moment | None = None,
    until: Moment | None = None,
    limit: int = 10,
    preset: Preset | None = None,
) -> SearchResult:
    """With neither `image` (a file, or BGR pixels) nor `passage`, in order of time.

    `vehicle` picks among those of a whole scene, from 1. A time with no offset is in
    the site's time zone, and a number is seconds into each recording.
    """
    if image is not None and passage is not None:
        raise UsageError("search by a picture or by a passage, not by both")
    if limit < 1:
        raise UsageError(f"the limit must be 1 or more, not {limit}")
    kinds = known_names(body_type, (*BODY_TYPES, "car", "truck"), "body type")
    filters = Filters(
        vehicle_classes=known_names(vehicle_class, VEHICLE_CLASSES, "class"),
        body_types=[
            fine for each in kinds for fine in (each, *COARSE_BODY_TYPES.get(each, ()))
        ],
        colours=known_names(colour, COLOURS, "colour"),
    )
    with open_store(os.fspath(store)) as opened:
        recordings = opened.recordings()
        zones = {each.camera: each.zone for each in recordings}
        filters = _placed(filters, recordings, listed(camera), since, until)
        if passage is not None:
            query = find_passage(opened, passage)
            return SearchResult(_like(query, opened, recordings, filters, limit), zones)
        if image is None:
            found = zip(range(limit), opened.passages(filters), strict=False)
            return SearchResult([Match(each, None) for _, each in found], zones)
        pixels = pixels_of(image)
        models = load_models(overridden(ModelSettings(), preset=preset))
        vehicles = candidates(pixels, models.detector)
        if not 1 <= vehicle <= len(vehicles):
            raise UsageError(f"no vehicle {vehicle}: the picture shows {len(vehicles)}")
        taken = vehicles[vehicle - 1]
        descriptor = models.crop_net(taken.picture).descriptor
        _check_models(recordings, models.crop_net.id)
        matches = opened.nearest(descriptor, models.crop_net.id, filters, limit)
        return SearchResult(matches, zones, vehicles, taken)


def _like(
    query: Passage,
    store: Store,
    recordings: Sequence[Recording],
    filters: Filters,
    limit: int,
) -> list[Match]:
    if query.descriptor is None or query.descriptor_model is None:
        raise StoreError(f"{query.id}: its camera's `keep` left it with no descriptor")
    _check_models(recordings, query.descriptor_model)
    found = store.nearest(query.descriptor, query.descriptor_model, filters, limit + 1)
    return [match for match in found if match.passage.id != query.id][:limit]


def _check_models(recordings: Sequence[Recording], model: str) -> None:
    others = {
        recording.camera
        for recording in recordings
        if recording.settings["crop_net"] != model
    }
    if others:
        log.warning(
            "Not searched: footage of %s, which another crop net described. "
            "Analyse it again to include it.",
            ", ".join(sorted(others)),
        )


def _placed(
    filters: Filters,
    recordings: Sequence[Recording],
    cameras: Sequence[str],
    since: Moment | None,
    until: Moment | None,
) -> Filters:
    searched = of_cameras(recordings, cameras)
    zones = {each.zone.key for each in searched if each.start}
    first, last = moment(since, zones, "00:00"), moment(until, zones, "23:59:59.999")
    if type(first) is type(last) and first is not None and first > last:  # type: ignore[operator]
        raise UsageError(f"{since} is after {until}")
    undated = {each.camera for each in searched if not each.start}
    if undated and datetime in (type(first), type(last)):
        log.warning("Not searched: undated footage of %s", ", ".join(sorted(undated)))
    return replace(filters, cameras=cameras, since=first, until=last)

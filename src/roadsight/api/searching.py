"""`search`: a store's passages, ranked by likeness to a picture, passages or words."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import numpy as np

from roadsight.api.arguments import Moment, PathLike, Values, find_passage, listed
from roadsight.api.options import overridden
from roadsight.api.pictures import pixels_of
from roadsight.api.search_filters import Wanted
from roadsight.attributes import describe
from roadsight.detection.detector import ModelSettings, Preset, load_detector
from roadsight.detection.subject import Candidate, candidates
from roadsight.errors import StoreError, UsageError
from roadsight.passages import Passage
from roadsight.pipeline.matching import matches_of
from roadsight.pipeline.models import Models, load_crop_net, load_descriptor
from roadsight.records import VEHICLE_CLASSES, Array
from roadsight.reid.descriptor_net import unit
from roadsight.reid.places import Places
from roadsight.reid.probability import Sought, could_be_one
from roadsight.store import Match, Store, open_store

log = logging.getLogger(__name__)

_REINDEX = "roadsight models reindex --store STORE"


@dataclass(frozen=True, slots=True, kw_only=True)
class Query:
    """By `image` or `passage`s or both, or by `text`; with none, in order of time."""

    image: PathLike | Array | None = None
    passage: Values = ()
    text: str | None = None
    vehicle: int = 1
    wanted: Wanted = field(default_factory=Wanted)
    limit: int = 10

    def __post_init__(self) -> None:
        if self.text is not None and (self.image is not None or listed(self.passage)):
            raise UsageError("search by only one of words, and a picture or passages")
        if self.limit < 1:
            raise UsageError(f"the limit must be 1 or more, not {self.limit}")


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
    passage: Values | None = None,
    text: str | None = None,
    vehicle: int = 1,
    camera: Values = (),
    vehicle_class: Values = (),
    body_type: Values = (),
    colour: Values = (),
    make: Values = (),
    model: Values = (),
    service: Values = (),
    viewpoint: Values = (),
    axles: int | str | Sequence[int | str] = (),
    attributes: Mapping[str, Values] | None = None,
    since: Moment | None = None,
    until: Moment | None = None,
    limit: int = 10,
    preset: Preset | None = None,
    descriptor: PathLike | None = None,
) -> SearchResult:
    """By `image` (a file, or BGR pixels), by one or more `passage`s of one vehicle, or
    by `text`. With none of them, in order of time.

    `vehicle` picks among those of a whole scene, from 1. A time with no offset is in
    the site's time zone, and a number is seconds into each recording. `descriptor` is
    your own model, where that described the store.
    """
    wanted = Wanted(
        camera=camera,
        vehicle_class=vehicle_class,
        body_type=body_type,
        colour=colour,
        make=make,
        model=model,
        service=service,
        viewpoint=viewpoint,
        axles=axles,
        attributes=attributes or {},
        since=since,
        until=until,
    )
    ids = () if passage is None else tuple(listed(passage))
    query = Query(
        image=image, passage=ids, text=text, vehicle=vehicle, wanted=wanted, limit=limit
    )
    settings = overridden(
        ModelSettings(), preset=preset, descriptor=descriptor and os.fspath(descriptor)
    )

    def models() -> Models:
        nets = load_crop_net(settings), load_descriptor(settings)
        return Models(load_detector(settings), *nets)

    with open_store(store) as opened:
        return search_in(opened, query, models)


def search_in(store: Store, query: Query, models: Callable[[], Models]) -> SearchResult:
    """`models` is called only for a picture. May be called from many threads."""
    recordings = store.recordings()
    zones = {each.camera: each.zone for each in recordings}
    filters, limit = query.wanted.filters(recordings), query.limit
    places = Places(recordings)
    vehicles: Sequence[Candidate] = ()
    taken = None
    if query.text is not None:
        from roadsight.api.wording import text_query

        words = text_query(query.text, store, filters.cameras)
        return SearchResult(store.nearest(*words, filters, limit, exact=True), zones)
    found = [find_passage(store, each) for each in listed(query.passage)]
    known = list({each.id: each for each in found}.values())
    if query.image is not None:
        pixels, nets = pixels_of(query.image), models()
        vehicles = candidates(pixels, nets.detector)
        if not 1 <= query.vehicle <= len(vehicles):
            raise UsageError(
                f"no vehicle {query.vehicle}: the picture shows {len(vehicles)}"
            )
        taken = vehicles[query.vehicle - 1]
        sought = _of_picture(taken, nets)
        if known:
            sought = _joined(sought, _of_passages(known, places))
    elif known:
        sought = _of_passages(known, places)
    else:
        listing = store.passages(filters, limit)
        return SearchResult([Match(each, None) for each in listing], zones)
    _check_described(store, sought.model, filters.cameras)
    matches = matches_of(sought, store, filters, limit, places)
    return SearchResult(matches, zones, vehicles, taken)


def _of_picture(vehicle: Candidate, models: Models) -> Sought:
    detected = None if vehicle.class_id is None else VEHICLE_CLASSES[vehicle.class_id]
    attributes = describe([models.crop_net(vehicle.picture)], detected, False)
    return Sought(
        models.descriptor(vehicle.picture), models.descriptor.id, [attributes]
    )


def _of_passages(passages: Sequence[Passage], places: Places) -> Sought:
    model = passages[0].descriptor_model
    descriptors = []
    for index, each in enumerate(passages):
        if each.descriptor is None:
            raise StoreError(
                f"{each.id}: its camera's `keep` left it with no descriptor"
            )
        if each.descriptor_model != model:
            raise StoreError(
                f"{passages[0].id} and {each.id} were described by different models. "
                f"Run: {_REINDEX}"
            )
        for other in passages[:index]:
            if not could_be_one(other, each, places):
                log.warning(
                    "By their times, %s and %s are two vehicles", other.id, each.id
                )
        descriptors.append(each.descriptor)
    attributes = [each.attributes for each in passages]
    return Sought(unit(np.sum(descriptors, axis=0)), str(model), attributes, passages)


def _joined(picture: Sought, known: Sought) -> Sought:
    """The picture weighs as much as each of the passages."""
    if picture.model != known.model:
        raise StoreError(
            f"those passages were described by another model. Run: {_REINDEX}"
        )
    descriptor = unit(picture.descriptor + len(known.passages) * known.descriptor)
    attributes = [*picture.attributes, *known.attributes]
    return Sought(descriptor, known.model, attributes, known.passages)


def _check_described(store: Store, model: str, cameras: Sequence[str]) -> None:
    """Descriptors of different models are never compared."""
    searched = Counter[str]()
    for (camera, _), count in store.described().items():
        if not cameras or camera in cameras:
            searched[camera] += count
    described = store.described(main_only=False)
    missing = searched - Counter(
        {camera: described.get((camera, model), 0) for camera in searched}
    )
    if not missing:
        return
    problem = (
        f"{missing.total()} passages of {', '.join(sorted(missing)):.200} "
        f"were described by another model than {model}"
    )
    remedy = f"This describes them anew, without the footage: {_REINDEX}"
    if missing == searched:
        raise StoreError(f"{problem}. {remedy} (or name that model with --descriptor)")
    log.warning("Not searched: %s. %s", problem, remedy)

"""Keeps a store's links in step with its passages.

Event time is cut into fixed blocks. The links that end in a block are a function of
the passages in a window around it, so the order in which those arrived cannot matter.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable

from roadsight.passages import Passage
from roadsight.pipeline.calibrations import calibration_of
from roadsight.reid.calibration import Calibration
from roadsight.reid.linking import links_among
from roadsight.reid.links import MINUTE_S, Link
from roadsight.reid.places import LONGEST_GAP_S, Places
from roadsight.reid.visits import Visits, is_linkable
from roadsight.store import Store

log = logging.getLogger(__name__)

BLOCK_MINUTES = 15
_MARGIN_MINUTES = 5
"""For vehicles that stay in view, and rivals that arrive just after the block."""
_BEFORE_MINUTES = int(LONGEST_GAP_S // MINUTE_S) + _MARGIN_MINUTES

Minute = dict[str, Visits]
"""By descriptor model."""


class Linker:
    """For one thread. Kept between calls, it reads only the minutes that changed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read: dict[int, tuple[int, Minute]] = {}

    def update(self, *, everything: bool = False) -> None:
        """Links what was added, changed or removed since any linker last ran."""
        store = self._store
        stale = store.minutes(unlinked=not everything)
        if not stale:
            return
        calibrations = self._calibrations()
        if not calibrations:
            # They stay unlinked, for a second camera or a calibration to come.
            if next(iter(store.links()), None):
                store.replace_links(0, max(store.minutes()), [])
            return
        places = Places(store.recordings())
        blocks = sorted({block for minute in stale for block in _blocks_of(minute)})
        if len(stale) > 8 * BLOCK_MINUTES:
            log.info("Linking %d minutes of passages into journeys", len(stale))
        waiting = sorted(stale, reverse=True)
        for block in blocks:
            first, last = block * BLOCK_MINUTES, (block + 1) * BLOCK_MINUTES - 1
            links = self._links(first, last, places, calibrations)
            store.replace_links(first, last, links)
            done = []
            while waiting and _blocks_of(waiting[-1])[-1] <= block:
                done.append(waiting.pop())
            store.mark_linked({minute: stale[minute] for minute in done})

    def _calibrations(self) -> dict[str, Calibration]:
        """Of the models that describe two cameras or more."""
        cameras = Counter(model for _, model in self._store.described())
        return {
            model: calibration
            for model, count in cameras.items()
            if count > 1 and (calibration := calibration_of(model))
        }

    def _links(
        self,
        first: int,
        last: int,
        places: Places,
        calibrations: dict[str, Calibration],
    ) -> list[Link]:
        versions = self._store.minutes(first - _BEFORE_MINUTES, last + _MARGIN_MINUTES)
        if not any(first <= minute <= last for minute in versions):
            return []
        window = self._window(versions)
        links = []
        for model, calibration in calibrations.items():
            if parts := [each[model] for each in window if model in each]:
                visits = _within_reach(Visits.joined(parts), first, places)
                links += links_among(visits, places, calibration) if len(visits) else []
        return [link for link in links if first <= link.minute <= last]

    def _window(self, versions: dict[int, int]) -> list[Minute]:
        oldest = min(versions) - BLOCK_MINUTES
        self._read = {at: each for at, each in self._read.items() if at >= oldest}
        for minute, version in versions.items():
            if minute not in self._read or self._read[minute][0] != version:
                passages = self._store.passages_in(minute, minute)
                self._read[minute] = version, _by_model(passages)
        return [self._read[minute][1] for minute in versions]


def obstacles(store: Store) -> list[str]:
    """What keeps passages of this store from being linked, in words."""
    recordings = store.recordings()
    cameras = {each.camera for each in recordings}
    if len(cameras) < 2:
        return ["Journeys need two cameras or more."]
    described = store.described()
    models = {model for _, model in described}
    unlinked = {
        "undated footage of {}. Give it a time with `analyze --start` or `cameras`": {
            each.camera for each in recordings if each.start is None
        },
        "{}, whose `keep` leaves no descriptors": {
            each.camera
            for each in recordings
            if each.settings.get("camera", {}).get("keep", "pictures") != "pictures"
        },
        "passages described by {}, which has no calibration. Run `roadsight models "
        "reindex --store STORE`, or for your own model `roadsight reid calibrate`": {
            model for model in models if calibration_of(model) is None
        },
        "passages of one model with those of another ({}). Run `roadsight models "
        "reindex --store STORE`": models if len(models) > 1 else set(),
    }
    return [
        f"Not linked: {reason.format(', '.join(sorted(names))[:200])}."
        for reason, names in unlinked.items()
        if names
    ]


def _blocks_of(minute: int) -> range:
    """Those whose windows hold it."""
    return range(
        (minute - _MARGIN_MINUTES) // BLOCK_MINUTES,
        (minute + _BEFORE_MINUTES) // BLOCK_MINUTES + 1,
    )


def _by_model(passages: Iterable[Passage]) -> Minute:
    groups = defaultdict(list)
    for passage in filter(is_linkable, passages):
        groups[str(passage.descriptor_model)].append(passage)
    return {model: Visits.of(group) for model, group in groups.items()}


def _within_reach(visits: Visits, first_minute: int, places: Places) -> Visits:
    """Cameras that stand close together need less of the past."""
    cameras = set(visits.cameras.tolist())
    gaps_s = (
        places.most_s(camera, other)
        for camera in cameras
        for other in places.neighbours(camera, cameras)
    )
    since_s = (first_minute - _MARGIN_MINUTES) * MINUTE_S - max(gaps_s, default=0)
    return visits[visits.last_s >= since_s]

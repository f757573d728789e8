"""Applies a new drawing to stored paths, with no footage."""

import logging
from dataclasses import replace
from zoneinfo import ZoneInfo

from roadsight.pipeline.site import Camera
from roadsight.store import Store
from roadsight.traffic.coverage import covered
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.measuring import Measurer

log = logging.getLogger(__name__)


def recount(store: Store, camera_id: str, drawing: Drawing, zone: ZoneInfo) -> bool:
    """A camera has one drawing for all its recordings. Returns whether it changed."""
    drawn = drawing.drawn()
    stale = [
        replace(
            recording,
            timezone=zone.key,
            drawing=drawn,
            coverage=covered(recording.gaps, recording.duration_s, drawing.needs_aim),
        )
        for recording in store.recordings(camera_id)
        if (recording.drawing, recording.timezone) != (drawn, zone.key)
    ]
    if stale:
        log.info(
            "%s: recounting its stored paths with the site as it is now", camera_id
        )
        store.recount(stale, Measurer(drawing))
    return bool(stale)


def as_stored(camera: Camera, store: Store) -> Camera:
    """A camera that no site describes keeps its drawing, time zone and limits."""
    recordings = store.recordings(camera.id)
    if not recordings:
        return camera
    latest = recordings[-1]
    stored = latest.drawing | {"timezone": latest.timezone} | latest.settings["camera"]
    given = camera.model_dump(by_alias=True, exclude_unset=True)
    return Camera.model_validate(stored | given)

"""What a search may ask of passages, in users' words, and the same as `Filters`."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from roadsight.api.arguments import (
    Moment,
    Values,
    known_names,
    listed,
    of_cameras,
    period,
)
from roadsight.attributes.description import COARSE_BODY_TYPES
from roadsight.errors import UsageError
from roadsight.passages import ATTRIBUTE_NAMES, Recording
from roadsight.records import BODY_TYPES, COLOURS, SERVICES, VEHICLE_CLASSES, VIEWPOINTS
from roadsight.store import Filters

log = logging.getLogger(__name__)

_MOST_AXLES = 20
_OWN_JOB = "attributes."
_VALUES = {
    "body_type": (*BODY_TYPES, "car", "truck"),
    "colour": COLOURS,
    "service": SERVICES,
    "viewpoint": VIEWPOINTS,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Wanted:
    """Each field takes one value or several, of which a passage must have one."""

    camera: Values = ()
    vehicle_class: Values = ()
    body_type: Values = ()
    colour: Values = ()
    make: Values = ()
    model: Values = ()
    service: Values = ()
    viewpoint: Values = ()
    axles: int | str | Sequence[int | str] = ()
    """Such as 5, "3-4" or "5+"."""
    attributes: Mapping[str, Values] = field(default_factory=dict)
    """By name, such as those of users' own models."""
    since: Moment | None = None
    until: Moment | None = None

    def filters(self, recordings: Sequence[Recording]) -> Filters:
        cameras = listed(self.camera)
        searched = of_cameras(recordings, cameras)
        since, until = period(self.since, self.until, searched)
        filters = Filters(
            cameras=cameras,
            vehicle_classes=known_names(self.vehicle_class, VEHICLE_CLASSES, "class"),
            axle_counts=_axle_counts(self.axles),
            attributes=self._attributes(recordings),
            since=since,
            until=until,
        )
        undated = sorted({each.camera for each in searched if not each.start})
        if undated and datetime in (type(since), type(until)):
            log.warning("Not searched: undated footage of %s", ", ".join(undated))
        return filters

    def _attributes(self, recordings: Sequence[Recording]) -> dict[str, list[str]]:
        own = {
            job.removeprefix(_OWN_JOB)
            for recording in recordings
            for job in recording.settings
            if job.startswith(_OWN_JOB)
        }
        wanted = {name: listed(getattr(self, name)) for name in ATTRIBUTE_NAMES}
        for name, values in self.attributes.items():
            if name not in own and name not in wanted:
                known = ", ".join(dict.fromkeys([*ATTRIBUTE_NAMES, *sorted(own)]))
                raise UsageError(f"{name!r} is no attribute of this store: {known}")
            wanted[name] = wanted.get(name, []) + listed(values)
        # A user's own model may give a standard attribute values of its own.
        for name in _VALUES.keys() - own:
            kind = name.replace("_", " ")
            wanted[name] = known_names(wanted[name], _VALUES[name], kind)
        wanted["body_type"] += [
            fine
            for each in wanted["body_type"]
            for fine in COARSE_BODY_TYPES.get(each, ())
        ]
        return {
            name: [value.strip() for value in values]
            for name, values in wanted.items()
            if values
        }


def _axle_counts(given: int | str | Sequence[int | str]) -> list[int]:
    counts: list[int] = []
    for value in [given] if isinstance(given, int | str) else given:
        for part in str(value).replace(" ", "").split(","):
            found = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2})|(\+))?", part)
            least = int(found[1]) if found else 0
            most = (
                _MOST_AXLES
                if found and found[3]
                else int((found and found[2]) or least)
            )
            if not 1 <= least <= most:
                raise UsageError(
                    f"{part!r} is no number of axles, such as 5, 3-4 or 5+"
                )
            counts += range(least, most + 1)
    return counts

"""Reads the arguments that several calls share: names, cameras, passages and times."""

import getpass
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

from roadsight.errors import InputError, UsageError
from roadsight.passages import Passage, Recording
from roadsight.store import Store
from roadsight.traffic.bins import Timeline, timelines
from roadsight.video.times import parse_time

PathLike = str | os.PathLike[str]
Values = str | Sequence[str]
Moment = datetime | float | str


def of_cameras(
    recordings: Sequence[Recording], cameras: Sequence[str]
) -> list[Recording]:
    """All of them where no camera is named."""
    known = list(dict.fromkeys(recording.camera for recording in recordings))
    for camera in cameras:
        if camera not in known:
            raise UsageError(
                f"the store has no camera {camera!r}: {', '.join(known):.200}"
            )
    return [each for each in recordings if not cameras or each.camera in cameras]


def one_camera(store: Store, camera: str | None) -> list[Recording]:
    """A store of one camera needs no name."""
    recordings = of_cameras(store.recordings(), [camera] if camera else [])
    known = list(dict.fromkeys(recording.camera for recording in recordings))
    if len(known) != 1:
        raise UsageError(
            f"say which camera: {', '.join(known) or 'there is none':.200}"
        )
    return recordings


def placed(given: Moment, recordings: Sequence[Recording]) -> tuple[Timeline, float]:
    """A time on the camera's dated timeline, or seconds on its undated one; or, where
    it has none, seconds from the start of its footage."""
    time = moment(given, {recordings[-1].timezone}, "00:00")
    axes = timelines(recordings)
    if not axes:
        raise UsageError(f"{recordings[-1].camera} has no footage")
    if isinstance(time, datetime):
        if axes[0].zone is None:
            raise UsageError(
                f"{recordings[-1].camera} is undated: give seconds, not {given}"
            )
        return axes[0], time.timestamp()
    return axes[-1], axes[-1].first_s + (time or 0)


def listed(values: Values) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def known_names(values: Values, known: Sequence[str], kind: str) -> list[str]:
    names = [
        re.sub(r"[\s-]+", "_", name.strip().lower()).replace("gray", "grey")
        for value in listed(values)
        for name in value.split(",")
    ]
    for name in names:
        if name not in known:
            raise UsageError(f"{name!r} is no {kind}: {', '.join(known)}")
    return names


def author_or_login(author: str | None) -> str:
    if author is None:
        with suppress(OSError, KeyError):
            return getpass.getuser()
    return author or "unknown"


def find_passage(store: Store, passage_id: str) -> Passage:
    return _only(store.passages_by_id(passage_id.strip().lower(), limit=2), passage_id)


def find_id(store: Store, passage_id: str) -> str:
    """Of a dropped passage too."""
    return _only(store.ids(passage_id.strip().lower(), limit=2), passage_id)


def _only[Found](found: Sequence[Found], passage_id: str) -> Found:
    if len(found) > 1:
        raise UsageError(
            f"several passages begin with {passage_id!r}; give more of the id"
        )
    if not found:
        raise InputError(f"the store has no passage {passage_id!r}")
    return found[0]


def period(
    since: Moment | None, until: Moment | None, recordings: Sequence[Recording]
) -> tuple[datetime | float | None, datetime | float | None]:
    """In the time zone of these recordings. A date alone stands for the whole day."""
    zones = {each.zone.key for each in recordings if each.start}
    first, last = moment(since, zones, "00:00"), moment(until, zones, "23:59:59.999")
    if type(first) is type(last) and first is not None and first > last:  # type: ignore[operator]
        raise UsageError(f"{since} is after {until}")
    return first, last


def moment(
    given: Moment | None, zones: set[str], time_of_day: str
) -> datetime | float | None:
    """A date alone is taken at `time_of_day`."""
    if given is None or isinstance(given, int | float):
        return None if given is None else float(given)
    text = given.isoformat() if isinstance(given, datetime) else given.strip()
    if re.fullmatch(r"\d{1,7}(\.\d+)?s?", text):
        return float(text.removesuffix("s"))
    if re.fullmatch(r"\d{4}-?\d\d-?\d\d", text):
        text += f"T{time_of_day}"
    readings = {parse_time(text, ZoneInfo(zone)) for zone in zones or {"UTC"}}
    if len(readings) > 1:
        raise UsageError(
            f"{given}: the cameras are in {' and '.join(sorted(zones))}; "
            "add the offset, such as +01:00"
        )
    return readings.pop()

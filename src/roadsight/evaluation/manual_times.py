"""Places the times of a manual count on a camera's timeline.

The footage settles what the writing leaves open: which day a bare time is on, and
whether 01/02 is in January or February.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo

from roadsight.errors import InputError
from roadsight.evaluation.manual_counts import Tally
from roadsight.traffic.bins import DAY_S, HOUR_S, Timeline

_CLOCK = r"(\d{1,2})[:.h]?(\d\d)(?:[:.](\d\d)(?:\.0+)?)?\s*(?:([ap])\.?m\.?)?"
_DATE = r"\d{1,4}[-/. ]+(?:\d{1,2}|[a-z]{3,9})[-/. ]+(?:\d{4}|\d\d?)(?!\d*:)"
_WRITTEN = re.compile(
    rf"(?:(?P<date>{_DATE})[t, ]+)?(?P<start>{_CLOCK})"
    r"(?P<offset>z|(?<=:\d\d:\d\d)[+-]\d\d:\d\d(?!:))?"
    rf"(?:\s*(?:-|\N{{EN DASH}}|to)\s*(?P<end>{_CLOCK}))?"
)
_DATE_FORMS = (
    "%Y %m %d",
    "%d %m %Y",
    "%m %d %Y",
    "%d %m %y",
    "%m %d %y",
    "%d %b %Y",
    "%d %B %Y",
    "%d %b %y",
)


def span_of(tally: Tally, timeline: Timeline) -> tuple[float, float | None]:
    """Its start on the timeline, and its length where that is written."""
    start, end = (_WRITTEN.fullmatch(each.lower()) for each in (tally.start, tally.end))
    if start is None or (tally.end and end is None):
        text = tally.end if start else tally.start
        raise InputError(f"{tally.place}: {text!r:.40} is not a time such as 07:15")
    start_s = _clock_s(start["start"], tally)
    length_s = None
    if end_text := end["start"] if end else start["end"]:
        if not start["start"].endswith(("m", "m.")) and (
            half := re.search(r"[ap]\.?m\.?$", end_text)
        ):
            start_s = _clock_s(start["start"] + half[0], tally)
            start_s -= DAY_S / 2 * (start_s > _clock_s(end_text, tally))
        length_s = (_clock_s(end_text, tally) - start_s) % DAY_S or None
    if timeline.zone is None:
        if start["date"] or start_s > timeline.last_s + HOUR_S:
            raise InputError(
                f"{tally.place}: the footage is undated, so {tally.start} is "
                "nowhere in it; date it with `cameras --start`"
            )
        return start_s, length_s

    first, last = (
        datetime.fromtimestamp(each, timeline.zone).date()
        for each in (timeline.first_s, timeline.last_s)
    )
    days = [first + timedelta(days=each) for each in range((last - first).days + 1)]
    if written := start["date"] or re.sub(r"[T ]00:00.*", "", tally.date):
        days = _dates(written, tally)
    zone: tzinfo = timeline.zone
    if start["offset"]:
        zone = time.fromisoformat(f"00:00{start['offset'].upper()}").tzinfo or zone
    walls = [
        datetime.combine(day, time(), zone) + timedelta(seconds=start_s) for day in days
    ]
    readings = {
        wall.replace(fold=fold).timestamp() for wall in walls for fold in (0, 1)
    }
    away_s = {
        each: max(
            0,
            timeline.first_s - each - (length_s or HOUR_S),
            each - timeline.last_s + 1,
        )
        for each in readings
    }
    nearest = [each for each in readings if away_s[each] == min(away_s.values())]
    if len(nearest) > 1:
        raise InputError(
            f"{tally.place}: {tally.start} fits the footage more than once; "
            f"write it as {datetime.fromtimestamp(min(nearest), zone).isoformat()}"
        )
    return nearest[0], length_s


def _clock_s(text: str, tally: Tally) -> float:
    match = re.fullmatch(_CLOCK, text)
    if (
        match is None
        or int(match[1]) > 24
        or max(int(match[2]), int(match[3] or 0)) > 59
    ):
        raise InputError(f"{tally.place}: {text!r} is not a time such as 07:15")
    hours = int(match[1])
    if match[4]:
        hours = hours % 12 + 12 * (match[4] == "p")
    return hours * HOUR_S + int(match[2]) * 60 + int(match[3] or 0)


def _dates(text: str, tally: Tally) -> list[date]:
    dates = []
    for form in _DATE_FORMS:
        with suppress(ValueError):
            dates.append(datetime.strptime(re.sub(r"[-/., ]+", " ", text), form).date())
    if not dates:
        raise InputError(
            f"{tally.place}: {text!r:.40} is not a date such as 2026-03-14"
        )
    return dates

"""Reads times as users give them: typed, or in a file's name."""

import re
from contextlib import suppress
from datetime import UTC, datetime, tzinfo

from roadsight.errors import UsageError

YEARS = range(1970, 2200)
_FIELDS = {
    "%Y": r"\d{4}",
    "%y": r"\d\d",
    "%m": r"\d\d",
    "%b": r"[A-Za-z]{3}",
    "%d": r"\d\d",
    "%H": r"\d\d",
    "%I": r"\d\d?",
    "%p": r"[AaPp][Mm]",
    "%M": r"\d\d",
    "%S": r"\d\d",
    "%f": r"\d{1,6}",
    "%z": r"(?:Z|[+-]\d\d:?\d\d)",
    "%s": r"\d{10}",
    "%%": "%",
}


def parse_time(text: str, zone: tzinfo) -> datetime:
    """ISO 8601, in `zone` unless it gives its own offset. Returns UTC."""
    try:
        time = datetime.fromisoformat(text.strip())
        if time.year not in YEARS:
            raise ValueError
        if time.tzinfo is None:
            time = time.replace(tzinfo=zone)
            if time.utcoffset() != time.replace(fold=1).utcoffset():
                raise UsageError(
                    f"{text}: the clocks change then in {zone}; "
                    "add the offset, such as +01:00"
                )
        return time.astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise UsageError(
            f"{text!r} is not a time; "
            "write it as 2026-03-14 07:30 or 2026-03-14T07:30:00+01:00"
        ) from error


class NamePattern:
    """A strftime pattern that is looked for anywhere in a file's name."""

    def __init__(self, pattern: str, zone: tzinfo) -> None:
        self._pattern = pattern
        self._zone = zone
        pieces = re.split("(%.)", pattern)
        fields = pieces[1::2]
        if unknown := [field for field in fields if field not in _FIELDS]:
            raise UsageError(f"{pattern}: {unknown[0]} is none of {' '.join(_FIELDS)}")
        if len(set(fields)) < len(fields):
            raise UsageError(
                f"{pattern}: a field is given twice; %m is the month and %M the minute"
            )
        needed = (("%Y", "%y"), ("%m", "%b"), ("%d",))
        if "%s" not in fields and not all(set(each) & set(fields) for each in needed):
            raise UsageError(
                f"{pattern}: the pattern needs a whole date, as in %Y%m%d_%H%M%S"
            )
        expression = "".join(_FIELDS.get(piece, re.escape(piece)) for piece in pieces)
        if "%s" in fields:
            expression = expression.replace(
                _FIELDS["%s"], f"(?P<epoch>{_FIELDS['%s']})"
            )
        self._search = re.compile(f"(?=(?P<time>{expression}))", re.IGNORECASE)

    def time_in(self, name: str, after: datetime | None = None) -> datetime | None:
        """In UTC. Of the hour that repeats in autumn, the first that is `after`."""
        for match in self._search.finditer(name):
            if epoch := match.groupdict().get("epoch"):
                return datetime.fromtimestamp(int(epoch), UTC)
            with suppress(ValueError, OverflowError):
                time = datetime.strptime(match["time"], self._pattern)
                time = time.replace(tzinfo=time.tzinfo or self._zone)
                if not 1990 <= time.year < YEARS.stop:
                    continue
                if after is not None and time.astimezone(UTC) <= after:
                    time = time.replace(fold=1)
                return time.astimezone(UTC)
        return None

"""A message that is too large for the broker goes in parts, and is joined again."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from roadsight.errors import InputError

Headers = list[tuple[str, bytes]]
_HEADER = "part"
_ABANDONED_AFTER_MS = 150_000
"""By the records' own times, so that a reader may be held up between two parts. The
sender has by then sent it again whole, or died and left that to a replay."""


def split(value: bytes, part_bytes: int) -> Iterator[tuple[bytes, Headers]]:
    if len(value) <= part_bytes:
        yield value, []
        return
    name, starts = uuid.uuid4().hex, range(0, len(value), part_bytes)
    for index, start in enumerate(starts):
        place = f"{name} {index} {len(starts)}"
        yield value[start : start + part_bytes], [(_HEADER, place.encode())]


@dataclass(slots=True)
class _Partial:
    offset: int
    sent_ms: int
    parts: dict[int, bytes] = field(default_factory=dict)


class Joiner:
    """Takes one partition's records, among which several senders' parts may mingle."""

    def __init__(self) -> None:
        self._partial: dict[bytes, _Partial] = {}

    def add(self, record: Any) -> tuple[int, bytes] | None:
        """A message once it is whole, with the offset at which it began."""
        sent_ms = record.timestamp
        self._partial = {
            name: each
            for name, each in self._partial.items()
            if sent_ms - each.sent_ms < _ABANDONED_AFTER_MS
        }
        place = dict(record.headers).get(_HEADER)
        if place is None:
            return record.offset, record.value or b""
        name, index, count = _place(place)
        partial = self._partial.setdefault(name, _Partial(record.offset, sent_ms))
        partial.parts[index], partial.sent_ms = record.value or b"", sent_ms
        if len(partial.parts) < count:
            return None
        del self._partial[name]
        return partial.offset, b"".join(
            part for _, part in sorted(partial.parts.items())
        )

    def settled_before(self, position: int) -> int:
        """The offset below which no part is waiting for its others."""
        return min((each.offset for each in self._partial.values()), default=position)


def _place(header: bytes) -> tuple[bytes, int, int]:
    try:
        name, index, count = header.split()
        return name, int(index), int(count)
    except ValueError as error:
        raise InputError("its `part` header is not a name, index and count") from error

"""What every kind of store does."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from roadsight.events import Events
from roadsight.passages import Measures, Passage, Recording, Span
from roadsight.records import Array


@dataclass(frozen=True, slots=True)
class Filters:
    """A passage must pass every field that is set, by any one of its values."""

    cameras: Sequence[str] = ()
    recordings: Sequence[str] = ()
    vehicle_classes: Sequence[str] = ()
    body_types: Sequence[str] = ()
    colours: Sequence[str] = ()
    since: datetime | float | None = None
    """A time, which no undated passage passes; or seconds into each recording."""
    until: datetime | float | None = None


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    similarity: float | None
    """The cosine of the two descriptors, or None in a search by filters alone."""

    def as_json(self) -> dict[str, object]:
        extra = {"similarity": self.similarity, "match_probability": None}
        return self.passage.as_json() | extra


@dataclass(frozen=True, slots=True)
class Correction:
    action: Literal["class", "drop", "add", "clock"]
    camera: str
    values: Mapping[str, str | float | None]
    """By recording: the class, or the seconds to add to its clock. An undated
    recording's clock starts in 1970."""
    passage: str | None
    summary: str
    made_at: datetime
    author: str
    note: str | None = None
    number: int = 0
    state: Literal["standing", "undone", "replaced"] = "standing"

    def as_json(self) -> dict[str, Any]:
        names = (
            "number",
            "state",
            "author",
            "camera",
            "action",
            "passage",
            "summary",
            "note",
        )
        made = {"made_at": self.made_at.isoformat()}
        return {name: getattr(self, name) for name in names} | made


Measure = Callable[[Sequence[Array], Sequence[bool], Sequence[Span]], list[Measures]]
"""From paths, whether each has ended, and their recording's gaps."""


class RecordingWriter(Protocol):
    """One analysis of one recording."""

    def save(
        self, recording: Recording, passages: Sequence[Passage], still: bytes | None
    ) -> None:
        """All or nothing. Only a higher revision replaces a passage."""

    def commit(self) -> None:
        """Puts this analysis in place of those that it replaces, in one step."""

    def discard(self) -> None:
        """Removes all that was saved, and leaves what it was to replace."""


class Store(Protocol):
    """May be used from many threads."""

    def begin(self, recording: Recording, replaces: Collection[str]) -> RecordingWriter:
        """With no recording to replace, what is saved shows at once."""

    def recordings(self, camera: str | None = None) -> list[Recording]: ...

    def passages_by_id(self, beginning: str, limit: int) -> list[Passage]:
        """Those whose id is, or begins with, `beginning`."""

    def passages(self, filters: Filters | None = None) -> Iterator[Passage]:
        """By first sight. Undated ones come last, by camera and recording."""

    def nearest(
        self, descriptor: Array, model: str, filters: Filters, limit: int
    ) -> list[Match]:
        """The true nearest of the passages that pass, among those of this model."""

    def events(
        self, camera: str, kinds: Collection[str], speeds: bool
    ) -> dict[str, list[Events]]:
        """Of series of these kinds, by recording. Their speeds are read on request."""

    def recount(self, recordings: Sequence[Recording], measure: Measure) -> None:
        """Takes the recordings' time zone, drawing and coverage, and measures their
        passages anew, in one step. Those that a user added stay as they are."""

    def correct(self, correction: Correction, added: Passage | None = None) -> int:
        """Logs and applies it. Returns its number."""

    def undo(self, number: int) -> None: ...

    def corrections(self) -> list[Correction]: ...

    def picture(self, image: str) -> bytes:
        """The JPEG of a bestshot or a still."""

    def close(self) -> None: ...

"""What every kind of store does."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from roadsight.events import Events
from roadsight.passages import Measures, Passage, Recording, Span
from roadsight.records import Array
from roadsight.reid.links import Link
from roadsight.store.filters import Filters
from roadsight.store.retention import Mark, Retention


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    similarity: float | None
    """The cosine of the two descriptors, or None in a search by filters alone."""
    match_probability: float | None = None
    """That it is the vehicle searched for, or None where nothing calibrates it."""

    def as_json(self) -> dict[str, object]:
        return self.passage.as_json() | {
            "similarity": self.similarity,
            "match_probability": self.match_probability,
        }


@dataclass(frozen=True, slots=True)
class Changes:
    passages: list[Passage]
    """Those that arrived or changed, as they are now."""
    removed: list[str]
    """The ids of those that were dropped, replaced, erased or expired."""
    cursor: int
    """To go on from. It stays the same only where nothing has changed."""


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

    shown: bool
    """False while it is still to replace another."""
    drawing: dict[str, Any]
    """As the store had it when this writer was made."""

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

    name: str
    """Its folder, or its address with no login."""

    def begin(self, recording: Recording, replaces: Collection[str]) -> RecordingWriter:
        """With no recording to replace, what is saved shows at once."""

    def resume(
        self, recording: Recording, replaces: Collection[str] = (), run: int = 0
    ) -> RecordingWriter | None:
        """Begins this run of the recording or writes on, with any number of writers.
        Its coverage never goes back. None where the run was replaced or discarded, or
        a higher one came first."""

    def recordings(self, camera: str | None = None) -> list[Recording]: ...

    def passages_by_id(self, beginning: str, limit: int) -> list[Passage]:
        """Those whose id is, or begins with, `beginning`."""

    def ids(self, beginning: str, limit: int) -> list[str]:
        """Likewise, but of dropped passages too; of erased ones, only a whole id."""

    def passages(
        self, filters: Filters | None = None, limit: int | None = None
    ) -> Iterator[Passage]:
        """By first sight. Undated ones come last, by camera and recording."""

    def count(self, filters: Filters) -> int: ...

    def nearest(
        self,
        descriptor: Array,
        model: str,
        filters: Filters,
        limit: int,
        *,
        exact: bool = False,
    ) -> list[Match]:
        """The nearest of the passages that pass, among those with a descriptor of this
        model. A broad search in Postgres may miss a few unless it is `exact`, as one by
        words should be."""

    def nearest_at(
        self, descriptor: Array, model: str, cameras: Sequence[str], limit: int
    ) -> list[Match]:
        """The `limit` nearest of each camera in turn."""

    def latest_change(self) -> int:
        """The cursor from which only what happens next is read. 0 reads everything."""

    def changes(self, cursor: int, limit: int = 1000) -> Changes:
        """What happened after `cursor`, in order. Nothing is missed, but a passage that
        changed twice may come once."""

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

    def undescribed(self, model: str, *, main: bool) -> Iterator[Passage]:
        """Those with pictures, dropped ones too, that lack a descriptor of this model;
        with `main`, whose main one is another's. Writing meanwhile is safe."""

    def add_descriptors(
        self, model: str, described: Sequence[tuple[Passage, Array]], *, main: bool
    ) -> None:
        """In one step, with no new revision. With `main`, the former main descriptor
        becomes one of the others. Passages revised or erased since are skipped."""

    def described(self, *, main_only: bool = True) -> dict[tuple[str, str], int]:
        """The number of passages with a descriptor, by camera and model."""

    def descriptor_models(self) -> dict[str, int]:
        """The number of passages with a descriptor, main or other, by model."""

    def minutes(
        self,
        first: int | None = None,
        last: int | None = None,
        *,
        unlinked: bool = False,
    ) -> dict[int, int]:
        """The version of each minute from 1970, ends included, in which a passage is or
        was first seen. Every change to one of them raises it. With `unlinked`, only
        those above the version that was marked as linked."""

    def passages_in(self, first: int, last: int) -> Iterator[Passage]:
        """Those first seen in these minutes, in any order."""

    def replace_links(self, first: int, last: int, links: Sequence[Link]) -> None:
        """Of these minutes, in one step."""

    def mark_linked(self, versions: Mapping[int, int]) -> None: ...

    def links(
        self, first: int | None = None, last: int | None = None
    ) -> Iterator[Link]:
        """By minute."""

    def links_of(self, passage_ids: Collection[str]) -> list[Link]:
        """Those that begin or end at any of them."""

    def retention(self) -> Retention: ...

    def set_retention(self, days: Retention) -> None: ...

    def expire(self, now: datetime, *, dry_run: bool = False) -> dict[str, int]:
        """Deletes what is past its retention and not held. Returns how many `passages`
        went, and how many others lost their `descriptors` or `pictures`."""

    def hold(self, mark: Mark) -> None: ...

    def release(self, passage_id: str) -> None: ...

    def holds(self) -> list[Mark]: ...

    def erase(self, mark: Mark) -> list[str]:
        """Deletes a passage that is not held, and never takes its id again. Returns the
        cameras that had it. Doing it again finishes one that was cut short."""

    def tombstones(self) -> list[Mark]: ...

    def index(self) -> None:
        """Makes later searches quick. It may take minutes, while others go on."""

    def picture(self, image: str) -> bytes:
        """The JPEG of a bestshot or a still."""

    def close(self) -> None: ...

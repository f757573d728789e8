"""`correct`: a user's changes to what was counted, each logged and each undoable."""

import uuid
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Any, Literal

import numpy as np

from roadsight.api.arguments import (
    Moment,
    PathLike,
    author_or_login,
    find_passage,
    known_names,
    one_camera,
    placed,
)
from roadsight.api.counting import Length, seconds_of
from roadsight.errors import UsageError
from roadsight.passages import Crossing, Measures, Passage, Recording, Turn, iso_time
from roadsight.records import VEHICLE_CLASSES
from roadsight.report.folder import write_overview
from roadsight.store import Correction, SqlStore, Store, open_store
from roadsight.video.times import YEARS, parse_time


class Corrections:
    """Each method returns its correction's number, and rewrites the store's report;
    unless the store was given open, whose holder then does that when it suits."""

    def __init__(
        self,
        store: PathLike | SqlStore,
        author: str | None = None,
        note: str | None = None,
    ) -> None:
        self._store = store
        self._note = note
        self._author = author_or_login(author)

    def set_class(self, passage: str, vehicle_class: str) -> int:
        name = _one_class(vehicle_class)
        with self._changing() as store:
            found = _settled(store, passage)
            summary = f"{found.vehicle_class} to {name}"
            return store.correct(
                self._entry(
                    "class", found.camera, {found.recording: name}, summary, found.id
                )
            )

    def drop(self, passage: str) -> int:
        """It leaves every count, search and export, but is not erased."""
        with self._changing() as store:
            found = _settled(store, passage)
            summary = f"{found.vehicle_class} at {_when(found)}"
            return store.correct(
                self._entry(
                    "drop", found.camera, {found.recording: None}, summary, found.id
                )
            )

    def add(
        self,
        time: Moment,
        vehicle_class: str,
        *,
        camera: str | None = None,
        line: str | None = None,
        direction: Literal["forward", "backward"] | None = None,
        movement: str | None = None,
    ) -> int:
        """A missed vehicle, which counts on the named line and movement."""
        name = _one_class(vehicle_class)
        with self._changing() as store:
            timeline, at_s = placed(time, one_camera(store, camera))
            for recording in timeline.recordings:
                time_s = round(at_s - timeline.origins_s[recording.id], 3)
                if 0 <= time_s < recording.duration_s:
                    break
            else:
                raise UsageError(f"{recording.camera} has no footage at {time}")
            added = Passage(
                id=uuid.uuid4().hex[:16],
                revision=0,
                final=True,
                camera=recording.camera,
                recording=recording.id,
                recording_start=recording.start,
                first_seen_s=time_s,
                last_seen_s=time_s,
                vehicle_class=name,
                moved=True,
                attributes={},
                measures=_given_measures(recording, time_s, line, direction, movement),
                bestshots=(),
                path=np.zeros((0, 6)),
            )
            where = ", ".join(filter(None, (line, direction, movement)))
            summary = f"{name} at {_when(added)}: {where}"
            return store.correct(
                self._entry(
                    "add", added.camera, {recording.id: name}, summary, added.id
                ),
                added,
            )

    def shift_clock(self, shift: Length, camera: str | None = None) -> int:
        """Adds `shift`, such as "-90s", to all the camera's dated footage."""
        shift_s = seconds_of(shift)
        with self._changing() as store:
            recordings = one_camera(store, camera)
            dated = [each for each in recordings if each.start]
            if not dated:
                raise UsageError(
                    f"{recordings[0].camera} is undated: set its start instead"
                )
            return self._shift(
                store,
                dated,
                dict.fromkeys((each.id for each in dated), shift_s),
                f"{shift_s:+g} s",
            )

    def set_start(self, start: datetime | str, camera: str | None = None) -> int:
        """Dates the camera's undated footage, end to end from `start`. Where it has
        none, shifts its footage to begin then."""
        with self._changing() as store:
            recordings = one_camera(store, camera)
            time = parse_time(str(start), recordings[-1].zone)
            timeline, first_s = placed(0, recordings)
            shifts_s = {
                key: time.timestamp() - first_s + (0 if timeline.zone else origin_s)
                for key, origin_s in timeline.origins_s.items()
            }
            return self._shift(
                store, recordings, shifts_s, f"starts at {iso_time(time)}"
            )

    def undo(self, number: int) -> None:
        with self._changing() as store:
            log = store.corrections()
            clocks = [
                each
                for each in log
                if each.action == "clock" and each.state == "standing"
            ]
            undone = next((each for each in clocks if each.number == number), None)
            for later in clocks:
                if (
                    undone
                    and later.number > number
                    and later.values.keys() & undone.values.keys()
                ):
                    raise UsageError(
                        f"correction {later.number} builds on it: undo that first"
                    )
            store.undo(number)

    def log(self) -> list[dict[str, Any]]:
        with self._opened() as store:
            return [each.as_json() for each in store.corrections()]

    def _shift(
        self,
        store: Store,
        recordings: list[Recording],
        shifts_s: Mapping[str, float],
        summary: str,
    ) -> int:
        for each in recordings:
            epoch_s = (each.start.timestamp() if each.start else 0) + shifts_s.get(
                each.id, 0
            )
            if not 0 <= epoch_s < datetime(YEARS.stop, 1, 1, tzinfo=UTC).timestamp():
                raise UsageError(f"{summary} takes {each.camera} out of this era")
        return store.correct(
            self._entry("clock", recordings[0].camera, shifts_s, summary)
        )

    @contextmanager
    def _changing(self) -> Iterator[Store]:
        with self._opened() as store:
            yield store
            if store is not self._store:
                write_overview(store)

    def _opened(self) -> AbstractContextManager[SqlStore]:
        given = self._store
        return nullcontext(given) if isinstance(given, SqlStore) else open_store(given)

    def _entry(
        self,
        action: Literal["class", "drop", "add", "clock"],
        camera: str,
        values: Mapping[str, str | float | None],
        summary: str,
        passage: str | None = None,
    ) -> Correction:
        now = datetime.now(UTC)
        return Correction(
            action, camera, values, passage, summary, now, self._author, self._note
        )


def _one_class(name: str) -> str:
    return known_names(name.replace(",", " "), VEHICLE_CLASSES, "class")[0]


def _settled(store: Store, passage_id: str) -> Passage:
    found = find_passage(store, passage_id)
    if not found.final:
        raise UsageError(
            f"{found.id} is not final: its analysis is still running, or was killed"
        )
    return found


def _when(passage: Passage) -> str:
    return (
        iso_time(passage.time_at(passage.first_seen_s)) or f"{passage.first_seen_s:g} s"
    )


def _given_measures(
    recording: Recording,
    time_s: float,
    line: str | None,
    direction: Literal["forward", "backward"] | None,
    movement: str | None,
) -> Measures:
    if (line is None) != (direction is None) or not (line or movement):
        raise UsageError("give a line with its direction, or a movement, or both")
    lines, movements = (
        {each["name"]: each for each in recording.drawing[kind]}
        for kind in ("lines", "movements")
    )
    for name, known, kind in ((line, lines, "line"), (movement, movements, "movement")):
        if name is not None and name not in known:
            raise UsageError(
                f"{recording.camera} has no {kind} {name!r}: {', '.join(known)}"
            )
    crossings = (Crossing(line, direction, time_s),) if line and direction else ()
    if movement is None:
        return Measures(crossings)
    ends = movements[movement]
    return Measures(crossings, Turn(movement, ends["from"], ends["to"], time_s))

"""Corrections to what was counted: each is logged, and can be undone."""

from typing import Annotated, Any, Literal

from fastapi import Body, Query
from pydantic import Field

from roadsight.api.correcting import Corrections
from roadsight.api.server import replies
from roadsight.api.server.asking import Asked, PassageId, Text, Texts, Time
from roadsight.api.server.backend import Backend
from roadsight.api.server.refusals import not_found
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.passages import Direction
from roadsight.store import Correction

viewer, admin = routers = (
    router("viewer", "Corrections"),
    router("admin", "Corrections"),
)


class Noted(Asked):
    note: Text | None = None


class SetClass(Noted):
    action: Literal["class"]
    passage: PassageId
    vehicle_class: Text


class Drop(Noted):
    """It leaves every count, search and export, but is not erased."""

    action: Literal["drop"]
    passage: PassageId


class Add(Noted):
    """A missed vehicle, on a line with its direction, or on a movement, or both."""

    action: Literal["add"]
    camera: Text
    time: Time
    vehicle_class: Text
    line: Text | None = None
    direction: Direction | None = None
    movement: Text | None = None


class ShiftClock(Noted):
    action: Literal["clock"]
    camera: Text
    shift: Text = Field(description="Added to its dated footage, such as -90s.")


class SetStart(Noted):
    """Dates a camera's undated footage; or else shifts its footage to begin then."""

    action: Literal["start"]
    camera: Text
    start: Text


class OfCameras(Asked):
    camera: Texts = []


class Log(replies.Reply):
    corrections: list[replies.Correction]


@viewer.get("/corrections", response_model=Log)
def list_corrections(
    backend: TheBackend, asked: Annotated[OfCameras, Query()]
) -> dict[str, Any]:
    """In the order in which they were made."""
    log = Corrections(backend.store).log()
    cameras = asked.camera
    return {
        "corrections": [row for row in log if not cameras or row["camera"] in cameras]
    }


@admin.post("/corrections", status_code=201, response_model=replies.Correction)
def correct(
    backend: TheBackend,
    caller: TheCaller,
    asked: Annotated[
        SetClass | Drop | Add | ShiftClock | SetStart, Body(discriminator="action")
    ],
) -> dict[str, Any]:
    """Changes a class, drops or adds a vehicle, or sets a camera's clock."""
    corrections = Corrections(backend.store, caller.key.name, asked.note)
    match asked:
        case SetClass():
            passage = backend.passage(asked.passage)
            number = corrections.set_class(passage.id, asked.vehicle_class)
        case Drop():
            number = corrections.drop(backend.passage(asked.passage).id)
        case Add():
            number = corrections.add(
                asked.time or 0,
                asked.vehicle_class,
                camera=asked.camera,
                line=asked.line,
                direction=asked.direction,
                movement=asked.movement,
            )
        case ShiftClock():
            number = corrections.shift_clock(asked.shift, asked.camera)
        case SetStart():
            number = corrections.set_start(asked.start, asked.camera)
    backend.on_change()
    made = _numbered(backend, number)
    details = {"number": number} | asked.for_the_log()
    backend.guard.record(caller, "correct", details, filter(None, [made.passage]))
    return made.as_json()


@admin.delete("/corrections/{number}", status_code=204)
def undo_correction(backend: TheBackend, caller: TheCaller, number: int) -> None:
    """Undoes it. It stays in the list."""
    passage = _numbered(backend, number).passage
    Corrections(backend.store).undo(number)
    backend.on_change()
    backend.guard.record(caller, "undo", {"number": number}, filter(None, [passage]))


def _numbered(backend: Backend, number: int) -> Correction:
    for each in backend.store.corrections():
        if each.number == number:
            return each
    raise not_found("correction", number)

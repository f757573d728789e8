"""The live feed: every change to a passage, from a cursor on."""

import json
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import anyio
from fastapi import Header, Query
from fastapi.sse import EventSourceResponse, format_sse_event
from pydantic import Field
from starlette.concurrency import run_in_threadpool

from roadsight.api.server import replies
from roadsight.api.server.asking import Asked, Limit, Texts
from roadsight.api.server.backend import Backend
from roadsight.api.server.guard import Caller
from roadsight.api.server.routing import TheBackend, TheCaller, router
from roadsight.errors import RoadsightError, UsageError

[viewer] = routers = (router("viewer", "Events"),)

_STREAM = "text/event-stream"
_POLL_S = 0.5
_KEEP_ALIVE_S = 15


class Following(Asked):
    cursor: int | None = Field(
        None, ge=0, description="0 begins with all that is stored; none, with now."
    )
    camera: Texts = Field([], description="Removals come from every camera.")
    limit: Limit = 200
    wait_s: float = Field(0, ge=0, le=60, description="For a first event, in JSON.")


class Event(replies.Reply):
    type: Literal["passage", "removed"]
    id: str
    passage: replies.Passage | None = Field(description="As it is now.")


class Events(replies.Reply):
    events: list[Event]
    cursor: int = Field(description="To go on from.")


@dataclass(slots=True)
class _Follower:
    backend: Backend
    caller: Caller
    asked: Following
    cursor: int

    def begin(self) -> None:
        latest = self.backend.store.latest_change()
        if self.cursor > latest:
            raise UsageError(f"the cursor {self.cursor} is not of this store")
        self.cursor = latest if self.cursor < 0 else self.cursor

    def read(self) -> list[dict[str, Any]]:
        """The next events; none only where it has caught up."""
        guard, cameras = self.backend.guard, self.asked.camera
        guard.working_key(self.caller.secret)
        while True:
            before = self.cursor
            changes = self.backend.store.changes(before, self.asked.limit)
            shown = [
                each
                for each in changes.passages
                if not cameras or each.camera in cameras
            ]
            if shown:
                details = {"cursor": before, "camera": cameras}
                guard.record(
                    self.caller, "events", details, [each.id for each in shown]
                )
            self.cursor = changes.cursor
            if shown or changes.removed or self.cursor == before:
                break
        return [
            {"type": "passage", "id": each.id, "passage": each.as_json()}
            for each in shown
        ] + [
            {"type": "removed", "id": each, "passage": None} for each in changes.removed
        ]

    async def next(self, wait_s: float) -> list[dict[str, Any]]:
        until = time.monotonic() + wait_s
        while not (events := await run_in_threadpool(self.read)):
            if time.monotonic() >= until or self.backend.stop.is_set():
                break
            await anyio.sleep(_POLL_S)
        return events

    async def stream(self) -> AsyncIterator[bytes]:
        """The id follows a batch, so a client that is cut off in one gets it again."""
        events: list[dict[str, Any]] = []
        while True:
            cursor = str(self.cursor)
            yield b"".join(
                format_sse_event(event=each["type"], data_str=json.dumps(each))
                for each in events
            ) + format_sse_event(event="cursor", id=cursor, data_str=cursor)
            if self.backend.stop.is_set():
                return
            try:
                events = await self.next(_KEEP_ALIVE_S)
            except RoadsightError as error:
                problem = json.dumps({"detail": self.backend.words_for(error)})
                yield format_sse_event(event="error", data_str=problem)
                return


@viewer.get(
    "/events",
    response_model=Events,
    responses={200: {"content": {_STREAM: {"schema": {"type": "string"}}}}},
)
async def follow_events(
    backend: TheBackend,
    caller: TheCaller,
    asked: Annotated[Following, Query()],
    accept: Annotated[str, Header(include_in_schema=False)] = "",
    last_event_id: Annotated[int | None, Header(ge=0, include_in_schema=False)] = None,
) -> dict[str, Any] | EventSourceResponse:
    """Passages as they arrive, change or are removed. With `Accept: text/event-stream`
    it is a stream of server-sent events, which takes `Last-Event-ID`; otherwise it is
    the next batch. Nothing after the cursor is missed."""
    given = (each for each in (last_event_id, asked.cursor) if each is not None)
    follower = _Follower(backend, caller, asked, next(given, -1))
    await run_in_threadpool(follower.begin)
    if _STREAM in accept:
        return EventSourceResponse(
            follower.stream(), headers={"X-Accel-Buffering": "no"}
        )
    return {"events": await follower.next(asked.wait_s), "cursor": follower.cursor}

"""From relayed chunks to observations, on one thread, with points to replay from."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from roadsight.errors import InputError
from roadsight.files import decode_jpeg
from roadsight.passages import GapReason
from roadsight.pipeline.looking import Attention, Looker
from roadsight.pipeline.models import Models
from roadsight.pipeline.observing import (
    Ending,
    Observation,
    Observer,
    ObserverState,
)
from roadsight.pipeline.setup import Setup
from roadsight.video.decoding import Mark, Player, Playhead
from roadsight.video.footage import Loss
from roadsight.video.frame import Frame, StillFrame
from roadsight.video.grid import Grid
from roadsight.video.packets import Opening
from roadsight.video.relay import Chunk, Still

MARK_EVERY_S = 4.0
"""Longer makes fewer checkpoints, and longer replays."""


@dataclass(slots=True)
class WatcherState:
    playhead: Playhead = field(default_factory=Playhead)
    step: int = -1
    attention: Attention = field(default_factory=Attention)
    observer: ObserverState = field(default_factory=ObserverState)


class Watcher:
    """Gives what one process gives of the same footage.

    While it is giving a chunk's Mark back, a copy of `state` is all that another
    Watcher needs to go on alike from that chunk.
    """

    def __init__(self, setup: Setup, models: Models, state: WatcherState) -> None:
        self._looker = Looker(setup, models.detector)
        self._player = Player(state.playhead, setup.site.detect_hz)
        self._grid = Grid(setup.site.detect_hz, state.step)
        self._observer = Observer(setup, models, state.observer)
        self._marked_s = -math.inf
        self.state = state

    def take(
        self, chunk: Chunk, mark: Mark, thinned: bool = False
    ) -> Iterator[Observation | Mark]:
        """`thinned` sheds every other step of the grid."""
        for item in self._played(chunk, mark):
            if not isinstance(item, Mark):
                yield from self._observed([item], thinned)
            elif self.state.observer.time_s - self._marked_s >= MARK_EVERY_S:
                self._marked_s = self.state.observer.time_s
                self.state.step = self._grid.step
                yield item

    def skip(self, reason: GapReason) -> list[Observation]:
        """Chunks are missing, so nothing is decoded until the next keyframe."""
        observations = list(self._observed(self._player.drain()))
        self._observer.miss(reason)
        return observations

    def end(self, reached_end: bool) -> tuple[list[Observation], Ending]:
        observations = [*self._observed(self._player.drain()), *self._latest()]
        return observations, self._observer.end(reached_end)

    def _played(self, chunk: Chunk, mark: Mark) -> Iterator[Frame | Loss | Mark]:
        player = self._player
        if chunk.codec and chunk.showing and not player.is_open:
            yield from player.play(Opening(chunk.codec.decoder(), chunk.showing))
        for index, packet in enumerate(chunk.packets):
            entry = index == 0 and chunk.codec is not None
            # An empty packet would tell the decoder that its stream has ended.
            if packet.data:
                yield from player.play(packet.packet(mark if entry else None))
        if chunk.closing:
            yield from player.play(chunk.closing)
        if chunk.still:
            picture = _decoded(chunk.still, chunk.time_s)
            yield from (mark, picture) if isinstance(picture, Frame) else (picture,)
        if chunk.loss:
            yield chunk.loss

    def _observed(
        self, items: Iterable[Frame | Loss | Mark], thinned: bool = False
    ) -> Iterator[Observation]:
        for item in items:
            if isinstance(item, Loss):
                yield from self._latest()
                self._observer.miss("damaged", item)
            elif isinstance(item, Frame) and self._grid.is_due(item):
                if thinned and self._grid.step % 2:
                    self._observer.miss("shed")
                else:
                    yield from self._latest(last=False)

    def _latest(self, last: bool = True) -> Iterator[Observation]:
        if glance := self._looker.glance(self._grid, self.state.attention, last):
            yield self._observer.see(self._looker.look(glance))


def _decoded(still: Still, time_s: float) -> Frame | Loss:
    if not still.content:
        return Loss(f"{still.name}: the file is empty")
    try:
        return StillFrame(decode_jpeg(still.content), time_s)
    except InputError:
        return Loss(f"{still.name}: not a picture, or a damaged one")

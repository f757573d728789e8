"""Decodes a recording's packets into sound, timed frames."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import av

from roadsight.video.clock import Clock, Timer
from roadsight.video.footage import Loss
from roadsight.video.frame import Frame, VideoFrame
from roadsight.video.packets import Closing, Coded, Opening, Packet
from roadsight.video.skipping import Skipper


@dataclass(slots=True)
class Playhead:
    """With the packets from a keyframe on, all that a Player needs to go on."""

    start_s: float = 0
    """Of the present file, in the recording."""
    clock: Clock = field(default_factory=Clock)
    whole: bool = True
    """Nothing of the present file was lost."""


@dataclass(frozen=True, slots=True)
class Mark:
    """As a keyframe's `opaque`, it is given back as that frame leaves the decoder, if
    the playhead then tells the whole of the Player's state."""

    offset: int
    sequence: int


class Hidden:
    """As a packet's `opaque`: it is decoded but not shown, as before an MP4's trim."""


class Player:
    """Gives no frame before the first keyframe, nor between damage and the next one:
    those decode without complaint, but grey or smeared."""

    def __init__(self, playhead: Playhead, rate_hz: float | None = None) -> None:
        """With `rate_hz`, frames that its Grid passes over may be left out."""
        self._playhead = playhead
        self._rate_hz = rate_hz
        self._timer: Timer[av.VideoFrame | None] = Timer(playhead.clock)
        self._skipper: Skipper | None = None
        self._skipped_s: list[float] = []
        self._opening: Opening | None = None
        self._loss: Loss | None = None
        self._sound = self._hidden_keyframe = False

    @property
    def is_open(self) -> bool:
        return self._opening is not None

    def play(self, item: Coded) -> Iterator[Frame | Loss | Mark]:
        """An Opening with no Closing before it goes on in the same file."""
        if isinstance(item, Opening):
            yield from self.drain()
            self._open(item)
        elif isinstance(item, Closing):
            yield from self._close(item)
        elif self._opening:
            # A trimmed MP4 decodes from a keyframe that it never shows.
            self._hidden_keyframe |= item.is_keyframe and item.is_discard
            if item.is_corrupt:
                self._damaged()
            if self._skipper:
                hidden = item.is_discard or isinstance(item.opaque, Hidden)
                self._skipper.offer(item, not hidden)
            yield from self._decoded(item)

    def drain(self) -> Iterator[Frame | Loss | Mark]:
        """Gives up what the decoder holds. Packets are ignored until an Opening."""
        if self._opening:
            yield from self._decoded(None)
            yield from self._shown(self._timer.flush())
        self._opening = None

    def _open(self, opening: Opening) -> None:
        self._opening = opening
        self._sound = self._hidden_keyframe = False
        clock, showing = self._playhead.clock, opening.showing
        clock.origin = showing.origin
        if showing.stated_rate:
            clock.stated_step_s = 1 / showing.stated_rate
        self._skipper = None
        if self._rate_hz and Skipper.suits(opening):
            self._skipper = Skipper(opening, self._playhead.start_s, self._rate_hz)

    def _close(self, closing: Closing) -> Iterator[Frame | Loss | Mark]:
        playhead, opened = self._playhead, self.is_open
        self._loss = self._loss or closing.failure
        yield from self.drain()
        yield from self._lost()
        length_s = playhead.clock.next_s
        if opened and not length_s:
            self._loss = Loss(f"{closing.name}: no frame of it can be decoded")
        elif length_s < closing.least_s:
            self._loss = Loss(
                f"{closing.name}: cut off after {length_s:.1f} s "
                f"of {closing.stated_s:.1f} s"
            )
        yield from self._lost()
        if not playhead.whole:
            # The files after a cut-off one keep their true times.
            length_s = max(length_s, closing.stated_s)
        playhead.start_s += max(0, length_s - closing.overlap_s)
        playhead.clock, playhead.whole = Clock(), True
        self._timer = Timer(playhead.clock)

    def _decoded(self, packet: Packet | None) -> Iterator[Frame | Loss | Mark]:
        assert self._opening is not None
        try:
            frames = self._opening.context.decode(packet)
        except av.FFmpegError:
            self._damaged()
            return
        for frame in frames:
            if frame.is_corrupt or frame.decode_error_flags:
                self._damaged()
                continue
            stamp = self._opening.showing.stamp(frame.best_effort_timestamp)
            for skipped in self._skipper.skipped_before(stamp) if self._skipper else ():
                if self._sound:
                    yield from self._shown(self._timer.push(skipped, None))
            self._sound = self._sound or frame.key_frame or self._hidden_keyframe
            note = frame.opaque
            if not self._sound or isinstance(note, Hidden):
                continue
            plain = frame.key_frame and not (self._loss or self._timer.held)
            if plain and isinstance(note, Mark):
                yield note
            yield from self._shown(self._timer.push(stamp, frame))

    def _shown(
        self, timed: Iterable[tuple[float, av.VideoFrame | None]]
    ) -> Iterator[Frame | Loss]:
        assert self._opening is not None
        showing = self._opening.showing
        for time_s, decoded in timed:
            yield from self._lost()
            if time_s <= showing.overlap_s - 1e-3:
                continue
            time_s = round(
                self._playhead.start_s + max(0, time_s - showing.overlap_s), 6
            )
            if decoded is None:
                self._skipped_s.append(time_s)
                continue
            frame = VideoFrame(
                decoded, time_s, showing.pixel_aspect, showing.quarter_turns
            )
            frame.skipped_s, self._skipped_s = self._skipped_s, []
            yield frame

    def _damaged(self) -> None:
        if self._sound and self._opening and not self._loss:
            name = self._opening.showing.name
            self._loss = Loss(
                f"{name}: damaged; frames up to the next keyframe are lost"
            )
        self._sound = self._hidden_keyframe = False

    def _lost(self) -> Iterator[Loss]:
        loss, self._loss = self._loss, None
        if loss:
            self._playhead.whole = False
            yield loss


def played(
    coded: Iterable[Coded], rate_hz: float | None = None
) -> Iterator[Frame | Loss]:
    player = Player(Playhead(), rate_hz)
    for item in coded:
        yield from (each for each in player.play(item) if not isinstance(each, Mark))

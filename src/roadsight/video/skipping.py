"""Spares the decoder the B-frames that lie off the grid and that no frame refers to."""

import math

from roadsight.video.grid import step_at
from roadsight.video.packets import Opening, Packet

_PROGRESSIVE = (0, 1)
"""FFmpeg's field orders. The two fields of a picture may come as a packet each."""
_MAX_REORDER_S = 1.0
_MAX_HELD = 64
_ROUNDING_S = 1e-3


class Skipper:
    """Judges by the packets since the last keyframe alone, so that a replay, or a
    decoder with more threads, skips the same frames.

    Only H.264 says for certain that a frame is never referred to.
    """

    def __init__(self, opening: Opening, start_s: float, rate_hz: float) -> None:
        """`start_s` is that of the file, in its recording."""
        self._context, self._showing = opening.context, opening.showing
        self._rate_hz = rate_hz
        self._offset_s = start_s - self._showing.overlap_s - (self._showing.origin or 0)
        self._keyframe = self._highest = math.inf
        self._offered: list[float] = []

    @staticmethod
    def suits(opening: Opening) -> bool:
        context, showing = opening.context, opening.showing
        return (
            context.name == "h264"
            and context.field_order in _PROGRESSIVE
            and showing.origin is not None
            and showing.stated_rate > 0
        )

    def offer(self, packet: Packet, shown: bool) -> None:
        """Tells the decoder whether it may skip this packet, which it gets next."""
        stamp, spare = self._showing.stamp(packet.pts), False
        if stamp is not None:
            if packet.is_keyframe:
                self._keyframe = self._highest = stamp
            earliest = max(self._keyframe, self._highest - _MAX_REORDER_S)
            spare = shown and earliest < stamp < self._highest and self._is_off(stamp)
            self._highest = max(self._highest, stamp)
            if spare:
                self._offered.append(stamp)
        self._context.skip_frame = "NONREF" if spare else "DEFAULT"

    def skipped_before(self, stamp: float | None) -> list[float]:
        """The stamps that went by unseen, now that this one has left the decoder."""
        if stamp is None or not self._offered:
            return []
        due = [each for each in self._offered if 0 <= stamp - each < _MAX_REORDER_S]
        self._offered = [each for each in self._offered[-_MAX_HELD:] if each not in due]
        return sorted(each for each in due if each < stamp)

    def _is_off(self, stamp: float) -> bool:
        """It is surely not the first frame of its step."""
        time_s = stamp + self._offset_s
        before_s = time_s - 1 / self._showing.stated_rate - _ROUNDING_S
        return step_at(before_s, self._rate_hz) == step_at(time_s, self._rate_hz)

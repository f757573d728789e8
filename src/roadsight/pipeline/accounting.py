"""From a recording's observations to its tracks and its coverage."""

import math
from dataclasses import dataclass, field, replace

from roadsight.passages import GapReason, Recording
from roadsight.pipeline.describing import Track
from roadsight.pipeline.following import Follower, FollowerState
from roadsight.pipeline.observing import Ending, Missed, Observation
from roadsight.pipeline.setup import Setup
from roadsight.traffic.coverage import GapLog, covered

MAX_FRAME_GAP_S = 2.0
"""Frames further apart leave a gap in coverage."""
MAX_SHED_GAP_S = 0.6
_MAX_LOSSES = 20


@dataclass(slots=True)
class Account:
    """All that is remembered of a recording between frames, as plain data."""

    gap_log: GapLog = field(default_factory=GapLog)
    following: FollowerState | None = None
    first_size: tuple[int, int] = (0, 0)
    time_s: float = 0
    step_s: float = 0
    losses: list[str] = field(default_factory=list)
    may_mend: bool = False
    complete: bool = False


class Accountant:
    """A pure function of the observations, which changes `account` in place."""

    def __init__(self, setup: Setup, account: Account) -> None:
        self._setup = setup
        self._account = account
        self._usual_s = 1 / setup.site.detect_hz
        self._follower = self._follow(account.following) if account.following else None

    def see(self, observation: Observation) -> list[Track]:
        """One that is no later than the last was seen before, and changes nothing."""
        account, size, tracks = self._account, observation.size, []
        elapsed_s = observation.time_s - account.time_s
        if account.following is None:
            account.first_size = size
        elif elapsed_s <= 0:
            return []
        elif size != account.following.size or self._setup.is_long(elapsed_s):
            tracks = self._end_tracks()
        follower = self._follower = self._follower or self._follow(FollowerState(size))
        self._note(observation.missed)
        self._account_for(observation.time_s, observation.missed.reason)
        for fault in observation.faults:
            account.gap_log.add(fault.start_s, fault.end_s, fault.gap or "no frames")
        if observation.analysed is not None:
            follower.update(observation.analysed)
        return tracks if observation.aim_in_doubt else tracks + follower.publish()

    def finish(self, ending: Ending) -> list[Track]:
        account, stated_s = self._account, self._setup.stated_s
        tracks = self._end_tracks()
        self._note(ending.missed)
        end_s = account.time_s + min(account.step_s, self._usual_s)
        if ending.reached_end and stated_s:
            if ending.missed.reason == "damaged":
                account.gap_log.add(end_s, stated_s, "damaged")
                end_s = max(end_s, stated_s)
            elif abs(stated_s - account.time_s) <= MAX_FRAME_GAP_S:
                end_s = max(account.time_s, stated_s)
        account.time_s = end_s
        whole = ending.reached_end and not account.may_mend
        account.complete = whole or self._setup.live
        return tracks

    def recording(self) -> Recording:
        """As far as it has come."""
        account, gaps = self._account, self._account.gap_log.gaps
        return replace(
            self._setup.recording,
            size=account.first_size,
            complete=account.complete,
            coverage=covered(gaps, account.time_s, self._setup.camera.needs_aim),
            gaps=tuple(gaps),
            losses=tuple(account.losses),
        )

    def _follow(self, state: FollowerState) -> Follower:
        self._account.following = state
        return Follower(self._setup, self._account.gap_log.gaps, state)

    def _end_tracks(self) -> list[Track]:
        follower, self._follower = self._follower, None
        if follower is None:
            return []
        follower.finish()
        return follower.publish()

    def _note(self, missed: Missed) -> None:
        account = self._account
        for loss in missed.losses:
            account.may_mend |= not loss.lasting
            if loss.message not in account.losses and len(account.losses) < _MAX_LOSSES:
                account.losses.append(loss.message)

    def _account_for(self, time_s: float, reason: GapReason | None) -> None:
        account = self._account
        elapsed_s = time_s - account.time_s
        # Frames that always come a few seconds apart still give tracks.
        sparse_s = min(
            1.5 * account.step_s or math.inf, self._setup.site.tracker.max_hidden_s
        )
        allowed_s = {"damaged": 0, "shed": MAX_SHED_GAP_S}.get(
            reason or "", max(MAX_FRAME_GAP_S, sparse_s)
        )
        if elapsed_s > allowed_s + self._usual_s:
            account.gap_log.add(account.time_s, time_s, reason or "no frames")
        elif reason == "shed":
            # In whole seconds, so that frames shed now and then make few spans.
            account.gap_log.add(
                math.floor(account.time_s), math.ceil(time_s), "thinned"
            )
        account.time_s, account.step_s = time_s, elapsed_s

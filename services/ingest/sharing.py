"""Keeps this replica's relays in step with the registry and its share of leases."""

import logging
import math
import time
from contextlib import suppress

from prometheus_client import Gauge

from ..common.waiting import UnavailableError
from .leases import Leases, Status
from .registry import Entry
from .relay import Relay
from .sending import Depot

log = logging.getLogger(__name__)

HELD = Gauge("roadsight_cameras", "That this replica holds", ["state"])
STATE = Gauge("roadsight_camera_state", "1 for its present one", ["camera", "state"])
_STATES = ("connecting", "relaying", "finished", "failed")
_STOP_WITHIN_S = 12.0


class Share:
    """While Redis or Postgres is away, the relays go on as they were."""

    def __init__(self, depot: Depot, leases: Leases) -> None:
        self._depot = depot
        self._leases = leases
        self._entries: dict[str, Entry] = {}
        self._relays: dict[str, Relay] = {}
        self._shown: dict[str, str] = {}

    def read_registry(self) -> None:
        self._entries = {entry.id: entry for entry in self._depot.registry.entries()}

    def adjust(self) -> None:
        entries, relays = self._entries, self._relays
        share = math.ceil(len(entries) / self._leases.count_replicas())
        kept = self._leases.hold(
            {camera: each.status for camera, each in relays.items()}
        )
        self._drop([each for each in relays if each not in kept or each not in entries])
        if len(relays) > share:
            # A live camera misses a second or two when it moves, so those go last.
            self._drop(
                [min(relays, key=lambda each: relays[each].status.state == "relaying")]
            )
        elif len(relays) < share:
            others = [camera for camera in entries if camera not in relays]
            held = self._leases.holders(others)
            free = [camera for camera in others if camera not in held]
            wanted = dict.fromkeys(free[: share - len(relays)], Status("connecting"))
            for camera in self._leases.hold(wanted):
                log.info("%s: taken up", camera)
                relays[camera] = Relay(self._depot, entries[camera])
        progress = self._depot.progress(list(relays))
        for (camera, relay), reached in zip(relays.items(), progress, strict=True):
            if relay.entry != entries[camera] or relay.is_outranked(reached):
                relay.stop.set()
                relays[camera] = Relay(self._depot, entries[camera])
        self._show_states()

    def leave(self) -> None:
        ends_at = time.monotonic() + _STOP_WITHIN_S
        for relay in self._relays.values():
            relay.stop.set()
        for relay in self._relays.values():
            relay.join(max(0, ends_at - time.monotonic()))
        with suppress(UnavailableError):
            self._leases.leave()
            self._drop(list(self._relays))

    def _show_states(self) -> None:
        states = {camera: each.status.state for camera, each in self._relays.items()}
        for state in _STATES:
            HELD.labels(state).set(list(states.values()).count(state))
        for labels in self._shown.items() - states.items():
            STATE.remove(*labels)
        for labels in states.items() - self._shown.items():
            STATE.labels(*labels).set(1)
        self._shown = states

    def _drop(self, cameras: list[str]) -> None:
        for camera in cameras:
            log.info("%s: given up", camera)
            self._relays.pop(camera).stop.set()
        self._leases.release(cameras)

"""One vehicle's movement through one site."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from roadsight.errors import UsageError
from roadsight.simulation.arrays import Floats
from roadsight.simulation.camera import Pose
from roadsight.simulation.vehicles import Vehicle


@dataclass(frozen=True, eq=False)
class Trip:
    """Poses (N, 3) at rising times (N), joined by straight lines; absent outside them.

    `origin` and `destination` name the arms of the site, by compass point.
    """

    vehicle: Vehicle
    times_s: Floats
    poses: Floats
    origin: str | None = None
    destination: str | None = None

    @classmethod
    def through(cls, vehicle: Vehicle, waypoints: Sequence[tuple[float, Pose]]) -> Trip:
        """A trip by way of (time_s, pose) pairs. Give a pose twice to wait there."""
        times_s = np.array([time_s for time_s, _ in waypoints], dtype=float)
        poses = np.array([pose for _, pose in waypoints], dtype=float)
        if not (np.isfinite(times_s).all() and np.isfinite(poses).all()):
            raise UsageError(f"vehicle {vehicle.id} has a waypoint that is not finite")
        if len(times_s) < 2 or (np.diff(times_s) <= 0).any():
            raise UsageError(
                f"vehicle {vehicle.id} needs two or more waypoints, in order of time"
            )
        return cls(vehicle, times_s, poses)

    def pose_at(self, time_s: float) -> Pose:
        leg = self._leg_at(time_s)
        share = (time_s - self.times_s[leg]) / (
            self.times_s[leg + 1] - self.times_s[leg]
        )
        return Pose(
            *(
                self.poses[leg] + (self.poses[leg + 1] - self.poses[leg]) * share
            ).tolist()
        )

    def speed_kmh_at(self, time_s: float) -> float:
        leg = self._leg_at(time_s)
        distance_m = np.hypot(*(self.poses[leg + 1, :2] - self.poses[leg, :2]))
        return float(3.6 * distance_m / (self.times_s[leg + 1] - self.times_s[leg]))

    def _leg_at(self, time_s: float) -> int:
        following = int(self.times_s.searchsorted(time_s, side="right"))
        return min(max(following - 1, 0), len(self.times_s) - 2)

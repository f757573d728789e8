"""A track's movement over seconds: where it stands, or which way it is heading.

The motion model forgets within a second, and a passing vehicle that covers half of a
parked one gives that a velocity. This slower view is misled by neither.
"""

import math
from dataclasses import dataclass

Box = tuple[float, float, float, float]

STANDING_AFTER_S = 1.0
_AVERAGED_BOXES = 200
_CLEAR_STEP = 3.0
"""In reaches: a step this long needs no second box to bear it out."""
_RECEDED_AREA = 0.4
_OPPOSED = -0.6
_VANISHED_AREA, _REGROWN = 0.05, 2.0
"""Near the vanishing point, a track slips from a leaving vehicle to an arriving one."""


@dataclass(slots=True)
class Course:
    """Follows a vehicle in steps: it stays at `place` until its box strays from it."""

    place: Box
    """The average of its boxes since `arrived_s`."""
    arrived_s: float
    box_count: int = 0
    strayed: bool = False
    """The last box was away from `place`; a second one will make that a step."""
    heading: tuple[float, float] = (0.0, 0.0)
    """The average direction of its last steps: near length 1 where they agree."""
    largest_area: float = 0.0
    """At any place that it has left; 0 if it has never moved."""
    least_area: float = math.inf
    """Since it was largest."""
    slipped: bool = False
    """It has gone over to another vehicle, and is not to be resumed."""

    def follow(self, time_s: float, xyxy: Box, cut: bool, reach: float) -> bool:
        """Takes the next box. Returns False, and stays as it was, if a receding vehicle
        would be coming back without having stopped: that is another vehicle."""
        distance = self.distance(xyxy, cut)
        if distance <= reach:
            self.box_count = min(self.box_count + 1, _AVERAGED_BOXES)
            self.strayed = False
            left, top, right, bottom = self.place
            share = 1 / self.box_count
            self.place = (
                left + (xyxy[0] - left) * share,
                top + (xyxy[1] - top) * share,
                right + (xyxy[2] - right) * share,
                bottom + (xyxy[3] - bottom) * share,
            )
            return True
        if not self.strayed and distance < _CLEAR_STEP * reach:
            self.strayed = True
            return True
        return self._step(time_s, xyxy)

    def distance(self, xyxy: Box, cut: bool) -> float:
        """From `place`, in sizes. A box that is partly covered keeps one edge of each
        pair, so the nearer edge counts, unless the picture's own edge holds it."""
        left, top, right, bottom = self.place
        pick = max if cut else min
        across = pick(abs(xyxy[0] - left), abs(xyxy[2] - right)) / (right - left + 1)
        down = pick(abs(xyxy[1] - top), abs(xyxy[3] - bottom)) / (bottom - top + 1)
        return max(across, down)

    def resume(self, earlier: Course, reach: float) -> None:
        """Takes over what was known before the vehicle was hidden."""
        if earlier.distance(self.place, cut=False) <= reach:
            self.place, self.arrived_s = earlier.place, earlier.arrived_s
            self.box_count, self.heading = earlier.box_count, earlier.heading
        self.largest_area = max(self.largest_area, earlier.largest_area)

    def _step(self, time_s: float, xyxy: Box) -> bool:
        left, top, right, bottom = self.place
        across = xyxy[0] + xyxy[2] - left - right
        down = xyxy[1] + xyxy[3] - top - bottom
        length = math.hypot(across, down) or 1.0
        across, down = across / length, down / length
        old_across, old_down = self.heading
        area = (right - left) * (bottom - top)
        if (
            across * old_across + down * old_down < _OPPOSED
            and old_down < 0
            and area < _RECEDED_AREA * self.largest_area
            and time_s - self.arrived_s < 2 * STANDING_AFTER_S
        ):
            return False
        far = self.least_area < _VANISHED_AREA * self.largest_area
        if far and down > 0 and old_down > 0 and area > _REGROWN * self.least_area:
            self.slipped = True
            return False
        self.least_area = (
            area if area > self.largest_area else min(self.least_area, area)
        )
        self.heading = (across + old_across) / 2, (down + old_down) / 2
        self.largest_area = max(self.largest_area, area)
        self.place, self.arrived_s = xyxy, time_s
        self.box_count, self.strayed = 1, False
        return True

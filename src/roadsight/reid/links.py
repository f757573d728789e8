"""The record of two passages that were judged to be one vehicle."""

from dataclasses import dataclass

MINUTE_S = 60


@dataclass(frozen=True, slots=True)
class Link:
    """It repeats what journeys need of its passages, so that they read no others."""

    minute: int
    """Of the later passage's first sight, counted from 1970 in UTC."""
    earlier: str
    later: str
    """The passages' ids."""
    earlier_camera: str
    later_camera: str
    earlier_epoch_s: float
    later_epoch_s: float
    """When each was half-way along its path in the picture."""
    earlier_class: str
    later_class: str
    probability: float

    @property
    def travel_s(self) -> float:
        return self.later_epoch_s - self.earlier_epoch_s

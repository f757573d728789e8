"""What descriptors say about whether two things are one vehicle."""

import numpy as np

from roadsight.records import Array, Crop
from roadsight.tracking.settings import TrackerSettings

_MARGINS = (-0.25, 0.3)
"""Beyond these, a cosine proves no more: a vehicle that turns looks like another,
and lookalikes exist."""


def crop_weight(crop: Crop, settings: TrackerSettings) -> float:
    """From 0 to 1: small and half-hidden crops say little."""
    left, top, right, bottom = crop.xyxy
    area_share = (right - left) * (bottom - top) / settings.appearance_full_px**2
    return min(max(area_share, 0.0), 1.0) * max(1 - crop.overlap, 0.0) ** 2


def likeness_evidence(
    cosines: Array, weights: Array, settings: TrackerSettings
) -> Array:
    """Log-odds of one vehicle."""
    margins = np.clip(cosines - settings.neutral_cosine, *_MARGINS)
    evidence: Array = settings.appearance_weight * margins * np.minimum(weights, 1)
    return evidence

"""Scores predicted points as Horse-10 does: PCK and normalised error."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from roadsight.errors import InputError
from roadsight.files import read_picture
from roadsight.keypoints.finder import KeypointFinder
from roadsight.keypoints.poses import Poses, matching_rows, some
from roadsight.keypoints.scales import Scales
from roadsight.records import Array
from roadsight.video.frame import StillFrame

log = logging.getLogger(__name__)

PCK_THRESHOLD = 0.3
CURVE_THRESHOLDS = np.linspace(0, 1, 21)
_ROUNDING = 1e-9

Scores = dict[str, Any]
"""`pck`, `normalised_error`, `error_px`, `points` and `unanswered`; at the top also
the same for each of `parts` and `individuals`, and `curve`."""


def predict_labelled(finder: KeypointFinder, labels: Poses) -> Array:
    """(pictures, the finder's parts, 3) for the pictures of `labels`."""
    frames = (StillFrame(read_picture(path)) for path in labels.paths)
    return np.array([points for _, points in finder.each(frames)])


def aligned(labels: Poses, predictions: Poses) -> Array:
    """The predictions in the labels' order of pictures and parts, NaN where lacking."""
    rows = matching_rows(labels.names, predictions.names)
    columns = [predictions.column(part) for part in labels.parts]
    for wanted, offered, places in (
        (labels.names, predictions.names, rows),
        (labels.parts, predictions.parts, columns),
    ):
        lacking = [name for name, at in zip(wanted, places, strict=True) if at is None]
        if len(lacking) == len(wanted):
            raise InputError(
                f"the labels have {some(wanted)}, but the predictions {some(offered)}"
            )
        if lacking:
            log.warning("no prediction for %s: counted as missed", some(lacking))
    padded = np.pad(predictions.xy, ((0, 1), (0, 1), (0, 0)), constant_values=np.nan)
    indices = ([-1 if at is None else at for at in each] for each in (rows, columns))
    return padded[np.ix_(*indices)]


def score_poses(
    labels: Poses,
    predictions: Poses,
    scales: Scales,
    threshold: float = PCK_THRESHOLD,
    domains: Mapping[str, Sequence[str]] | None = None,
) -> Scores:
    """Every labelled point counts once, whatever the prediction's likelihood. One with
    no prediction is a miss for PCK, and has no part in the errors. `domains` lists
    pictures that are also scored apart."""
    labels = labels.labelled()
    if not labels.names:
        raise InputError("no point is labelled")
    error_px = np.linalg.norm(aligned(labels, predictions) - labels.xy, axis=2)
    error = error_px / scales.of(labels)[:, None]
    known = np.isfinite(labels.xy[..., 0])

    def pck(chosen: Array, within: float) -> float:
        return float(np.mean(error[chosen] <= within + _ROUNDING))

    def totals(chosen: Array) -> Scores:
        answered = chosen & np.isfinite(error)
        means = {"normalised_error": error, "error_px": error_px}
        return {
            "pck": pck(chosen, threshold),
            **{
                name: float(each[answered].mean()) if answered.any() else None
                for name, each in means.items()
            },
            "points": int(chosen.sum()),
            "unanswered": int(chosen.sum() - answered.sum()),
        }

    def grouped(chosen: Array, names: Array) -> dict[str, Scores]:
        masks = ((name, chosen & (names == name)) for name in dict.fromkeys(names.flat))
        return {str(name): totals(mask) for name, mask in masks if mask.any()}

    def scores(chosen: Array) -> Scores:
        return totals(chosen) | {
            "parts": grouped(chosen, np.array(labels.parts)),
            "individuals": grouped(chosen, np.array(labels.individuals)[:, None]),
            "curve": {f"{each:.2f}": pck(chosen, each) for each in CURVE_THRESHOLDS},
        }

    masks = {
        domain: known & np.isin(labels.names, names)[:, None]
        for domain, names in (domains or {}).items()
    }
    apart = {domain: scores(mask) for domain, mask in masks.items() if mask.any()}
    return scores(known) | ({"domains": apart} if apart else {})

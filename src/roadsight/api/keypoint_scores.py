"""`keypoints evaluate`: scores one file of predictions, and needs no pictures."""

from pathlib import Path

from roadsight.api.arguments import PathLike
from roadsight.errors import UsageError
from roadsight.evaluation.keypoints import PCK_THRESHOLD, Scores, score_poses
from roadsight.keypoints.labels import read_poses
from roadsight.keypoints.poses import matching_rows
from roadsight.keypoints.scales import scales_for
from roadsight.keypoints.splits import read_split


def evaluate_keypoints(
    labels: PathLike,
    predictions: PathLike,
    scale_parts: tuple[str, str] | None = None,
    *,
    scale_table: PathLike | None = None,
    split: PathLike | None = None,
    only_predicted: bool = False,
    threshold: float = PCK_THRESHOLD,
) -> Scores:
    """With a `split`, scores its test pictures, and each of its `domains` apart.
    `only_predicted` leaves out the pictures that would count as missed."""
    if not 0 < threshold < float("inf"):
        raise UsageError(f"the threshold must be above 0, not {threshold}")
    known, predicted = read_poses(Path(labels)), read_poses(Path(predictions))
    table = Path(scale_table) if scale_table else None
    scales = scales_for(known, Path(labels), scale_parts, table)
    domains = read_split(Path(split)).tests() if split else {}
    if domains:
        known = known.only([name for names in domains.values() for name in names])
    if only_predicted:
        rows = matching_rows(known.names, predicted.names)
        answered = [index for index, row in enumerate(rows) if row is not None]
        known = known.rows(answered) if answered else known
    scores = score_poses(known, predicted, scales, threshold, domains)
    return scores | {"threshold": threshold, "scale": scales.origin}

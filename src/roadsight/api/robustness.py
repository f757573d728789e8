"""`robustness`: each kind of model as a trial, run and scored as the product does."""

from pathlib import Path
from typing import Literal

import numpy as np

from roadsight.api.arguments import PathLike
from roadsight.api.attribute_scores import labelled_pictures
from roadsight.api.options import overridden
from roadsight.detection.detector import Preset, load_detector
from roadsight.detection.labels import read_labels
from roadsight.errors import InputError, UsageError
from roadsight.evaluation.attributes import attribute_named_by, score_labels
from roadsight.evaluation.axles import read_counts, score_axles
from roadsight.evaluation.detections import MIN_SCORE, score_detections
from roadsight.evaluation.keypoints import PCK_THRESHOLD, score_poses
from roadsight.evaluation.reid import distances, same_identity, score_ranking
from roadsight.evaluation.reid_excluders import excluder_for
from roadsight.evaluation.robustness import Trial
from roadsight.inference import Runtime
from roadsight.keypoints.finder import KeypointFinder
from roadsight.keypoints.labels import read_poses
from roadsight.keypoints.poses import Poses
from roadsight.keypoints.scales import scales_for
from roadsight.keypoints.splits import read_split
from roadsight.pipeline.inspecting import inspected
from roadsight.pipeline.models import load_descriptor, load_models
from roadsight.pipeline.site import Site, site_from
from roadsight.records import Array, Attribute, Detections
from roadsight.reid.lists import read_list
from roadsight.video.frame import StillFrame

Job = Literal["detector", "attributes", "axles", "descriptor", "keypoints"]


def trial_for(
    job: Job,
    labels: PathLike,
    model: PathLike | None = None,
    *,
    attribute: str | None = None,
    gallery: PathLike | None = None,
    split: PathLike | None = None,
    scale_parts: tuple[str, str] | None = None,
    scale_table: PathLike | None = None,
    config: PathLike | Site | None = None,
    preset: Preset | None = None,
    runtime: Runtime | None = None,
) -> Trial:
    """For `measure_robustness`. `model` is what the job's `train` command made."""
    for option, value, owner in (
        ("--attribute", attribute, "attributes"),
        ("--gallery", gallery, "descriptor"),
        ("--split", split, "keypoints"),
        ("--scale-parts", scale_parts, "keypoints"),
        ("--scale-table", scale_table, "keypoints"),
    ):
        if value and job != owner:
            raise UsageError(f"{option} is for {owner}, not {job}")
    source, (site, _) = Path(labels), site_from(config)

    def using(**own: object) -> Site:
        changes = own if model else {}
        models = overridden(site.models, preset=preset, runtime=runtime, **changes)
        return site.model_copy(update={"models": models})

    match job:
        case "detector":
            return _detector(source, using(detector=str(model)))
        case "attributes":
            name = attribute or attribute_named_by(source)
            return _attributes(source, name, using(attributes={name: str(model)}))
        case "axles":
            return _axles(source, using(wheels=str(model)))
        case "descriptor":
            known = Path(gallery or source)
            return _descriptor(source, known, using(descriptor=str(model)))
        case "keypoints" if model:
            finder = KeypointFinder(model, using().models.runtime)
            return _keypoints(finder, source, split, scale_parts, scale_table)
    raise UsageError(f"{job}: no such model is bundled; keypoints need --model")


def _detector(labels: Path, site: Site) -> Trial:
    pictures, detector = read_labels(labels).pictures, load_detector(site.models)

    def answer(picture: Array) -> tuple[Detections, tuple[int, int]]:
        frame = StillFrame(picture)
        return detector(frame, MIN_SCORE), (frame.width, frame.height)

    def score(
        rows: list[int], answers: list[tuple[Detections, tuple[int, int]]]
    ) -> float:
        pairs = zip(rows, answers, strict=True)
        scores = score_detections((pictures[row], *found) for row, found in pairs)
        if scores.ap50 is None:
            raise InputError(f"{labels}: no vehicle is labelled in these pictures")
        return scores.ap50 / 100

    return Trial("AP50", [each.path for each in pictures], answer, score)


def _attributes(folder: Path, attribute: str, site: Site) -> Trial:
    models = load_models(site.models)
    name, labelled = labelled_pictures(folder, attribute, site, models)

    def answer(picture: Array) -> Attribute:
        return inspected(picture, site, models).passage.attributes[name]

    def score(rows: list[int], answers: list[Attribute]) -> float:
        return score_labels(answers, [labelled[row][0] for row in rows]).accuracy

    return Trial(f"{name} accuracy", [path for _, path in labelled], answer, score)


def _axles(folder: Path, site: Site) -> Trial:
    counts, models = read_counts(folder), load_models(site.models)

    def answer(picture: Array) -> int | None:
        return inspected(picture, site, models).passage.axles.count

    def score(rows: list[int], answers: list[int | None]) -> float:
        true = (counts[row][1] for row in rows)
        return score_axles(zip(answers, true, strict=True)).accuracy

    return Trial("exact counts", [path for path, _ in counts], answer, score)


def _descriptor(query_list: Path, gallery_list: Path, site: Site) -> Trial:
    """The queries are corrupted, and sought among clean pictures."""
    query, gallery = read_list(query_list), read_list(gallery_list)
    net = load_descriptor(site.models)
    known = np.array(list(gallery.each_picture(None, net)))
    own_file = excluder_for("diagonal", query, gallery)

    def score(rows: list[int], vectors: list[Array]) -> float:
        scores = score_ranking(
            distances(np.array(vectors), known, "cosine"),
            same_identity([query.identities[row] for row in rows], gallery.identities),
            lambda index: own_file(rows[index]),
        )
        if not len(scores.queries):
            raise InputError(
                f"{gallery_list}: shows no query's identity again; give --gallery"
            )
        return scores.mean_average_precision

    return Trial("mAP", query.located(None), net, score)


def _keypoints(
    finder: KeypointFinder,
    source: Path,
    split: PathLike | None,
    scale_parts: tuple[str, str] | None,
    scale_table: PathLike | None,
) -> Trial:
    every = read_poses(source)
    table = Path(scale_table) if scale_table else None
    scales = scales_for(every, source, scale_parts, table)
    chosen = every.only(read_split(Path(split)).out_of_domain) if split else every
    labels = chosen.labelled()

    def answer(picture: Array) -> Array:
        return finder(StillFrame(picture))[:, :2]

    def score(rows: list[int], points: list[Array]) -> float:
        tested = labels.rows(rows)
        found = Poses(finder.parts, tested.names, np.array(points))
        return float(score_poses(tested, found, scales)["pck"])

    return Trial(f"PCK@{PCK_THRESHOLD}", labels.paths, answer, score)

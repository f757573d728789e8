"""`evaluate --attribute`: what `inspect` says of a user's labelled pictures."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

from roadsight.api.arguments import PathLike, known_names
from roadsight.api.options import overridden
from roadsight.detection.detector import Preset
from roadsight.errors import InputError, UsageError
from roadsight.evaluation.attributes import (
    AttributeScores,
    read_values,
    score_labels,
    with_coarse,
)
from roadsight.evaluation.axles import AxleScores, read_counts, score_axles
from roadsight.files import read_picture
from roadsight.inference import Runtime
from roadsight.passages import ATTRIBUTE_NAMES, Passage
from roadsight.pipeline.inspecting import inspected
from roadsight.pipeline.models import Models, load_models
from roadsight.pipeline.site import Site, site_from
from roadsight.records import Attribute

log = logging.getLogger(__name__)


def evaluate_attribute(
    pictures: PathLike,
    attribute: str,
    *,
    preset: Preset | None = None,
    config: PathLike | Site | None = None,
    runtime: Runtime | None = None,
) -> AttributeScores:
    """`pictures` holds a folder for each value. An unreadable one gets no answer."""
    site, _ = site_from(config)
    models = load_models(overridden(site.models, preset=preset, runtime=runtime))
    name, labelled = labelled_pictures(Path(pictures), attribute, site, models)
    labels, paths = zip(*labelled, strict=True)
    answers = [
        each.attributes[name] if each else Attribute()
        for each in _passages(paths, site, models)
    ]
    return score_labels(answers, labels)


def evaluate_axles(
    pictures: PathLike,
    *,
    preset: Preset | None = None,
    config: PathLike | Site | None = None,
    runtime: Runtime | None = None,
) -> AxleScores:
    """`pictures` holds a counts.csv with the columns `image` and `axles`."""
    paths, counts = zip(*read_counts(Path(pictures)), strict=True)
    site, _ = site_from(config)
    models = load_models(overridden(site.models, preset=preset, runtime=runtime))
    answers = (
        each.axles.count if each else None for each in _passages(paths, site, models)
    )
    return score_axles(zip(answers, counts, strict=True))


def _passages(
    paths: Sequence[Path], site: Site, models: Models
) -> Iterator[Passage | None]:
    def passage_of(path: Path) -> Passage | None:
        try:
            picture = read_picture(path)
        except InputError as error:
            log.warning("No answer: %s", error)
            return None
        return inspected(picture, site, models).passage

    with ThreadPoolExecutor(cpu_count()) as pool:
        yield from pool.map(passage_of, paths)


def labelled_pictures(
    pictures: Path, attribute: str, site: Site, models: Models
) -> tuple[str, list[tuple[str, Path]]]:
    """The attribute's own name, and each picture after its value."""
    names = list(dict.fromkeys([*ATTRIBUTE_NAMES, *site.models.attributes]))
    name, *others = known_names(attribute, names, "attribute")
    if others:
        raise UsageError("folders hold the values of one attribute, so name one")
    if name not in models.recogniser.values:
        raise UsageError(f"only the accurate preset gives a {name}")
    known = with_coarse(name, models.recogniser.values[name])
    folders = read_values(pictures, known)
    if strange := [value for value in folders if value not in known]:
        log.warning("Never given as a %s: %s", name, ", ".join(strange))
    return name, [(value, path) for value, found in folders.items() for path in found]

"""Reads a user's folders, and sets pictures aside to validate on."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from roadsight.attributes.crop_net import VALUES
from roadsight.errors import InputError
from roadsight.evaluation.attributes import read_values, with_coarse
from roadsight.files import encode_jpeg, read_picture
from roadsight.training.attribute.plan import Plan
from roadsight.video.frame import StillFrame

log = logging.getLogger(__name__)

MIN_PICTURES = 5
MAX_PICTURES = 500_000
_VALIDATED_SHARE = 0.2
_KEPT_SIDE_PX = 256


@dataclass(frozen=True, slots=True)
class Example:
    value: str
    jpeg: bytes
    """Shrunk and compressed, so that a large set fits in memory."""


@dataclass(frozen=True, slots=True)
class Examples:
    values: tuple[str, ...]
    training: list[Example]
    validation: list[Example]

    @property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for example in self.training:
            digest.update(example.value.encode() + example.jpeg)
        return digest.hexdigest()


def read_examples(plan: Plan) -> Examples:
    ours = with_coarse(plan.name, VALUES.get(plan.name, ()))
    paths = read_values(plan.pictures, ours)
    if len(paths) < 2:
        raise InputError(f"{plan.pictures}: an attribute needs two values or more")
    if sum(map(len, paths.values())) > MAX_PICTURES:
        raise InputError(f"{plan.pictures}: over {MAX_PICTURES} pictures, the limit")
    apart = read_values(plan.validation, list(paths)) if plan.validation else {}
    if strange := apart.keys() - paths.keys():
        raise InputError(f"{plan.validation}: {min(strange)!r} is not trained on")

    validation = [each for rows in _read(apart).values() for each in rows]
    reserved = {each.jpeg for each in validation}
    training = []
    for value, found in _read(paths).items():
        examples = [each for each in found if each.jpeg not in reserved]
        if len(examples) < MIN_PICTURES:
            raise InputError(
                f"{plan.pictures}: {value!r} has {len(examples)} different pictures "
                f"to learn from, and a value needs {MIN_PICTURES} or more"
            )
        # The last by name, not a random few: neighbours are often one vehicle.
        kept = len(examples) - (not apart) * round(_VALIDATED_SHARE * len(examples))
        training += examples[:kept]
        validation += examples[kept:]
    if not validation:
        raise InputError(f"{plan.validation}: none of its pictures can be read")
    return Examples(tuple(paths), training, validation)


def _read(paths: Mapping[str, Sequence[Path]]) -> dict[str, list[Example]]:
    """Each picture once, and none that is filed under two values."""
    filed: dict[bytes, dict[str, Path]] = defaultdict(dict)
    for value, files in paths.items():
        if not value.isprintable() or not 0 < len(value) <= 255:
            raise InputError(f"{value!r}: a value's folder needs a plain name")
        for path in files:
            try:
                picture = StillFrame(read_picture(path)).fitted(_KEPT_SIDE_PX)
            except InputError as error:
                log.warning("Left out: %s", error)
            else:
                filed[encode_jpeg(picture, 95)][value] = path
    examples: dict[str, list[Example]] = {value: [] for value in paths}
    for jpeg, places in filed.items():
        if len(places) == 1:
            [value] = places
            examples[value].append(Example(value, jpeg))
        else:
            copies = " and ".join(map(str, places.values()))
            log.warning("Left out: %s are one picture with two values", copies)
    return examples

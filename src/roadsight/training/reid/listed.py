"""The examples of a list, with every row checked before training starts."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from roadsight.errors import InputError
from roadsight.files import read_picture
from roadsight.records import Array
from roadsight.reid.experiment import Experiment
from roadsight.reid.lists import PictureList, read_list
from roadsight.training.reid.batches import Examples, Group

log = logging.getLogger(__name__)


def listed_examples(file: Path, experiment: Experiment) -> Examples:
    pictures = read_list(file)
    if experiment.grouping and pictures.groups is None:
        raise InputError(f"{file}: --grouping needs identity,path,group")
    files = pictures.located(experiment.image_root)
    groups = groups_of(pictures, experiment.grouping is not False, experiment.batch_p)
    shapes = pictures.each_picture(experiment.image_root, lambda each: each.shape)
    aspect = np.median([width / height for height, width, _ in shapes])
    return Examples(groups, partial(_read, files), float(aspect))


def groups_of(pictures: PictureList, grouping: bool, batch_p: int) -> list[Group]:
    """An identity that is in two groups takes its pictures from one at a time."""
    names = (grouping and pictures.groups) or [""] * len(pictures)
    members: dict[str, dict[str, list[int]]] = {}
    for index, identity in enumerate(pictures.identities):
        members.setdefault(names[index], {}).setdefault(identity, []).append(index)
    every = [list(identities.values()) for identities in members.values()]
    groups = [group for group in every if len(group) > 1]
    within = " in one group" if len(every) > 1 else ""
    if not groups:
        raise InputError(f"{pictures.file}: training needs two identities{within}")
    identities = [identity for group in groups for identity in group]
    single = sorted(identity[0] for identity in identities if len(identity) == 1)
    if len(single) == len(identities):
        raise InputError(f"{pictures.file}: no identity has two pictures{within}")
    alone = [group[0][0] for group in every if len(group) == 1]
    small = [group[0][0] for group in groups if len(group) < batch_p]
    for rows, what in (
        (single, "an identity with one picture, which serves as a rival to the others"),
        (alone, "a group of one identity is left out, as it has no rivals"),
        (
            small if len(groups) > 1 else [],
            f"a group of under {batch_p} identities; other groups fill its batches, "
            "and are never compared with it",
        ),
    ):
        if rows:
            log.warning("%s: %s", pictures.place(rows), what)
    if len(identities) < batch_p:
        log.warning(
            "%s has %d identities, so batches hold that many and not %d",
            *(pictures.file, len(identities), batch_p),
        )
    log.info(
        "Training on %d pictures of %d identities%s",
        sum(map(len, identities)),
        len(identities),
        f", within {len(groups)} groups" if within else "",
    )
    return list(groups)


def _read(files: Sequence[Path], number: int) -> Array:
    return read_picture(files[number])

"""Which pictures train a net, and which test it, as in Horse-10's split files."""

import csv
import logging
from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from roadsight.errors import InputError, UsageError
from roadsight.files import natural_order, read_rows
from roadsight.keypoints.poses import Poses, individual_of, picture_name, some

log = logging.getLogger(__name__)

HEADER = ("trainIndices", "testIndices_withinDomain", "testIndices_acrossDomain")
TEST_DOMAINS = ("within_domain", "out_of_domain")
SPLIT_COUNT = 3


class Split(NamedTuple):
    train: list[str]
    within_domain: list[str]
    """Other pictures of the individuals that were trained on."""
    out_of_domain: list[str]
    """Pictures of individuals that were not."""

    def tests(self) -> dict[str, list[str]]:
        return {name: names for name in TEST_DOMAINS if (names := getattr(self, name))}


def splits_for(
    labels: Poses,
    source: Path,
    files: Sequence[Path] = (),
    unseen: Sequence[str] = (),
    seed: int = 0,
) -> list[Split]:
    """Those in `files`; else those that the folder `source` holds; else new ones."""
    if files and unseen:
        raise UsageError("give --split or --unseen, not both")
    if not files and not unseen and source.is_dir():
        files = split_files(source)
    if not files:
        return make_splits(labels.labelled().names, unseen=unseen, seed=seed)
    log.info("Splits: %s", ", ".join(map(str, files)))
    return list(map(read_split, files))


def split_files(folder: Path) -> list[Path]:
    """Those nearest the top, since a run's own folder holds copies."""
    found = sorted(folder.rglob("TrainTestInfo_shuffle*.csv"), key=natural_order)
    top = min(found, key=lambda file: len(file.parts), default=folder).parent
    return [file for file in found if file.parent == top]


def read_split(path: Path) -> Split:
    """Refuses a split that leaks a picture or an individual."""
    rows = [cells for _, cells in read_rows(path)]
    wanted = [word.casefold() for word in HEADER]
    for top, row in enumerate(rows, 1):
        words = [cell.casefold() for cell in row]
        if set(wanted) <= set(words):
            columns = (
                (cells[at] for cells in rows[top:] if any(cells[at : at + 1]))
                for at in map(words.index, wanted)
            )
            names = (list(dict.fromkeys(map(picture_name, each))) for each in columns)
            return _sound(Split(*names), path)
    raise InputError(f"{path}: a split needs the columns {', '.join(HEADER)}")


def _sound(split: Split, path: Path) -> Split:
    if not split.train or not split.out_of_domain:
        raise InputError(f"{path}: needs pictures to train on, and some out of domain")
    seen = set(map(individual_of, split.train + split.within_domain))
    if leaked := sorted(seen & set(map(individual_of, split.out_of_domain))):
        raise InputError(f"{path}: leaks {some(leaked)}, both in and out of domain")
    if leaked := sorted(set(split.train) & set(split.within_domain)):
        raise InputError(f"{path}: leaks {some(leaked)}, both trained and tested on")
    return split


def make_splits(
    names: Sequence[str],
    *,
    count: int = SPLIT_COUNT,
    unseen: Sequence[str] = (),
    train_share: float = 0.7,
    seed: int = 0,
) -> list[Split]:
    """Each split holds out another third of the individuals, or all hold out `unseen`.
    Of each other individual's pictures, `train_share` are trained on."""
    pictures = defaultdict(list)
    for name in sorted(names):
        pictures[individual_of(name)].append(name)
    if strangers := [each for each in unseen if each not in pictures]:
        raise UsageError(f"--unseen {some(strangers)}: no such folder is labelled")
    if len(pictures) < 2 or set(pictures) == set(unseen):
        raise InputError(
            "a split needs two individuals or more, one to train on and one to test, "
            f"each in its own folder; there is only {some(sorted(pictures))}"
        )
    random = np.random.default_rng(seed)
    order = random.permutation(sorted(pictures)).tolist()
    folds = min(max(count, SPLIT_COUNT), len(order))
    splits = []
    for index in range(count):
        held_out = unseen or order[index % folds :: folds]
        split = Split([], [], [])
        for individual, own in pictures.items():
            if individual in held_out:
                split.out_of_domain.extend(own)
                continue
            shuffled = random.permutation(own).tolist()
            cut = max(1, min(round(train_share * len(own)), len(own) - 1))
            split.train.extend(sorted(shuffled[:cut]))
            split.within_domain.extend(sorted(shuffled[cut:]))
        splits.append(split)
    return splits


def write_splits(folder: Path, splits: Sequence[Split]) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, split in enumerate(splits, 1):
        paths.append(folder / f"TrainTestInfo_shuffle{number}.csv")
        # A name that starts with ./ is never a formula to a spreadsheet.
        columns = (
            [f"./{name}" if name[0] in "=+-@" else name for name in names]
            for names in split
        )
        with paths[-1].open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["", *HEADER])
            rows = enumerate(zip_longest(*columns))
            writer.writerows([index, *row] for index, row in rows)
    return paths

import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight import InputError, UsageError
from roadsight.keypoints.hdf5 import write_hdf5
from roadsight.keypoints.labels import read_poses
from roadsight.keypoints.poses import individual_of
from roadsight.keypoints.scales import read_scales, scales_for
from roadsight.keypoints.splits import (
    Split,
    make_splits,
    read_split,
    split_files,
    splits_for,
    write_splits,
)
from tests.dots import write_project


def individuals(names):
    return set(map(individual_of, names))


@given(st.lists(st.integers(1, 6), min_size=2, max_size=8), st.integers(0, 9))
def test_splits_use_each_picture_once_and_each_individual_is_unseen(counts, seed):
    names = [f"{at}/{n}.png" for at, count in enumerate(counts) for n in range(count)]
    splits = make_splits(names, seed=seed)
    assert splits == make_splits(names[::-1], seed=seed)
    for train, within, out in splits:
        assert sorted(train + within + out) == sorted(names)
        assert individuals(within) <= individuals(train)
        assert train and out and not individuals(train) & individuals(out)
    unseen = [name for split in splits for name in split.out_of_domain]
    assert individuals(unseen) == individuals(names)


def test_named_individuals_are_unseen_in_every_split_and_files_keep_it(tmp_path):
    names = [f"{folder}/{n}.png" for folder in ("a", "=b", "c") for n in range(5)]
    splits = make_splits(names, unseen=["=b"])
    assert all(individuals(split.out_of_domain) == {"=b"} for split in splits)
    assert list(map(read_split, write_splits(tmp_path, splits))) == splits
    with pytest.raises(UsageError, match="--unseen d"):
        make_splits(names, unseen=["d"])
    with pytest.raises(InputError, match="two individuals"):
        make_splits(names[:5])


@pytest.mark.parametrize(
    ("split", "message"),
    [
        (Split(["a/1.png"], [], ["b/1.png", "a\\2.png"]), "leaks a,"),
        (Split(["a/1.png"], ["b/2.png"], ["b/1.png"]), "leaks b,"),
        (Split(["a/1.png"], ["a/1.png"], ["b/1.png"]), "leaks a/1.png"),
    ],
)
def test_a_split_that_leaks_is_refused(split, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_split(*write_splits(tmp_path, [split]))


def test_a_download_of_horse_10_gives_its_own_splits_and_scales(tmp_path):
    labels = read_poses(write_project(tmp_path))
    official = make_splits(labels.names, seed=7)
    write_splits(tmp_path, official)
    write_splits(tmp_path / "study/splits", make_splits(labels.names))
    assert splits_for(labels, tmp_path) == official != make_splits(labels.names)
    lengths = np.arange(12.0)[:, None]
    write_hdf5(tmp_path / "Horsescale.h5", labels.names, [("0",)], ["scale"], lengths)
    assert scales_for(labels, tmp_path).pixels == {"a": 1.5, "b": 5.5, "c": 9.5}


@pytest.mark.skipif("ROADSIGHT_DATA" not in os.environ, reason="needs ROADSIGHT_DATA")
def test_horse_10s_own_splits_scales_and_labels_load():
    folder = Path(os.environ["ROADSIGHT_DATA"], "horse10")
    splits = list(map(read_split, split_files(folder)))
    scales = read_scales(folder / "Horsescale.h5").pixels
    assert [len(split.train) for split in splits] == [1470, 1564, 1386]
    for train, within, out in splits:
        assert len(train + within + out) == 8114
        assert (len(individuals(train)), len(individuals(out))) == (10, 20)
        assert individuals(train + out) == scales.keys()
    assert scales["BrownHorseintoshadow"] == pytest.approx(17.4013, abs=1e-4)
    sample = read_poses(folder / "sample/test_horse10.json")
    sample.require_pictures()
    assert np.isfinite(sample.xy[:2, :, 0]).sum(axis=1).tolist() == [22, 19]

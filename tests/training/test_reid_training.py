import itertools
import math

import numpy as np
import pytest
import torch

import roadsight
from roadsight.api.embedding import embed
from roadsight.api.ranking import Ranking
from roadsight.api.reindexing import reindex
from roadsight.errors import InputError, ModelError, StoreError, UsageError
from roadsight.reid.embeddings import read_embeddings
from roadsight.reid.lists import read_list
from roadsight.training import loop
from roadsight.training.reid import loss
from roadsight.training.reid.batches import Batches, draw
from roadsight.training.reid.listed import groups_of
from roadsight.training.reid.starting import train_descriptor
from roadsight.training.reid.tracks import Track, seen_together
from tests.identities import listed, pictured, striped, write_list
from tests.passages import put, recording

TINY = {
    "model_name": "test_resnet",
    "initial_checkpoint": "random",
    "net_input_height": 32,
    "batch_p": 4,
    "batch_k": 2,
}


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock", "cosine"])
@pytest.mark.parametrize("margin", ["soft", "none", 0.3])
def test_losses_equal_their_definitions_and_stay_within_groups(metric, margin):
    from scipy.spatial.distance import cdist

    vectors = np.random.default_rng(0).normal(size=(15, 4))
    identities = torch.arange(15) // 3
    groups = identities // 3
    apart = cdist(vectors, vectors, metric)
    excess = {anchor: [] for anchor in range(15)}
    for anchor, match, rival in itertools.permutations(range(15), 3):
        same = identities[anchor] == identities[match] != identities[rival]
        if same and groups[anchor] == groups[rival]:
            excess[anchor].append(apart[anchor, match] - apart[anchor, rival])
    penalty = {
        "soft": lambda x: math.log1p(math.exp(x)),
        "none": lambda x: x,
        0.3: lambda x: max(x + 0.3, 0),
    }[margin]
    every = [penalty(each) for row in excess.values() for each in row]
    batch = loss.pairwise(torch.tensor(vectors), metric), identities, groups, margin
    hardest = np.mean([penalty(max(row)) for row in excess.values()])
    assert loss.batch_hard(*batch).item() == pytest.approx(hardest)
    assert loss.batch_all(*batch).item() == pytest.approx(
        np.mean([each for each in every if each])
    )


def test_batch_comes_from_one_group_even_for_identities_that_are_in_two(tmp_path):
    rows = list(itertools.product(range(5), ("1.jpg", "2.jpg"), "xy"))
    pictures = read_list(write_list(tmp_path / "list.csv", rows))
    groups, seen = groups_of(pictures, True, 4), set()
    for seed in range(10):
        numbers = draw(groups, 4, 3, np.random.default_rng(seed))[:, 0]
        [group] = {pictures.groups[number] for number in numbers}
        assert len({pictures.identities[number] for number in numbers}) == 4
        assert (len(numbers), len(set(numbers))) == (12, 8)
        seen.add(group)
    assert seen == {"x", "y"}


def test_small_groups_and_lone_pictures_are_named_and_still_fill_batches(
    tmp_path, caplog
):
    rows = [
        (identity, f"{row}.jpg", group)
        for row, (identity, group) in enumerate(
            zip("aabccddee", "xxxyyyyzz", strict=True)
        )
    ]
    groups = groups_of(read_list(write_list(tmp_path / "list.csv", rows)), True, 4)
    assert "row 3: an identity with one picture" in caplog.text
    assert "row 8: a group of one identity" in caplog.text
    assert "rows 1, 4: a group of under 4" in caplog.text
    batch = draw(groups, 4, 2, np.random.default_rng(0))
    assert sorted(batch[:, 0]) == [0, 1, 2, 2, 3, 4, 5, 6]
    assert ((batch[:, 0] > 2) == batch[:, 2]).all()


def test_training_learns_which_stripes_matter(tmp_path):
    """Brightness, which an untrained net goes by, says nothing of the identity."""
    import cv2

    pictures = listed(tmp_path, identities=6, views=4)
    for identity, view in itertools.product(range(6), range(4)):
        shown = 0.15 * striped(identity, view) + 60 * view
        cv2.imwrite(tmp_path / f"{identity}_c{view}.jpg", shown.astype(np.uint8))
    found = []
    for steps in (1, 120):
        root = tmp_path / f"run{steps}"
        flags = TINY | {"batch_k": 4, "learning_rate": 3e-3, "train_iterations": steps}
        train_descriptor(root, train_set=pictures, **flags)
        vectors = embed(pictures, experiment_root=root)
        found.append(Ranking(pictures, vectors, pictures, vectors).scores)
    assert found[0].mean_average_precision < 0.5
    assert found[1].mean_average_precision > 0.8


def test_resumed_run_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    pictures = listed(tmp_path)
    flags = TINY | {"train_set": pictures, "train_iterations": 4, "crop_augment": True}
    train_descriptor(tmp_path / "whole", **flags)
    make = Batches.__call__

    def interrupted(batches, step):
        if step == 2:
            raise KeyboardInterrupt
        return make(batches, step)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(loop, "CHECKPOINT_EVERY_S", -1)
        patched.setattr(Batches, "__call__", interrupted)
        train_descriptor(tmp_path / "broken", **flags)
    with pytest.raises(InputError, match="unfinished"):
        embed(pictures, experiment_root=tmp_path / "broken")
    with pytest.raises(UsageError, match="add --resume"):
        train_descriptor(tmp_path / "broken", **flags)
    train_descriptor(tmp_path / "broken", resume=True)
    whole, broken = (
        read_embeddings(embed(pictures, experiment_root=tmp_path / name)).vectors
        for name in ("whole", "broken")
    )
    assert broken == pytest.approx(whole, abs=1e-5)


@pytest.mark.parametrize(
    ("flags", "error", "problem"),
    [
        ({"margin": "wide"}, UsageError, "soft, none, or a number"),
        ({"batch_k": 1}, UsageError, "batch_k"),
        ({"model_name": "resnet51x"}, UsageError, "nor a model of timm's"),
        ({"grouping": True}, InputError, "needs identity,path,group"),
        ({"image_root": "nowhere"}, InputError, "rows 1, 2.*no such picture"),
        ({"initial_checkpoint": "resnet_v1_50.ckpt"}, ModelError, "ImageNet"),
    ],
)
def test_mistake_is_named_before_a_run_is_made(tmp_path, flags, error, problem):
    with pytest.raises(error, match=problem):
        train_descriptor(tmp_path / "run", train_set=listed(tmp_path), **TINY | flags)
    assert not (tmp_path / "run").exists()


def test_only_tracks_in_view_at_once_in_one_recording_are_rivals():
    spans = [("a", 0, 5), ("a", 1, 2), ("a", 4, 7), ("a", 8, 9), ("b", 0, 9)]
    tracks = [Track("gate", *span, ()) for span in spans]
    assert list(seen_together(tracks)) == [[0, 1], [0, 2]]


def test_model_learnt_from_a_store_serves_its_search(tmp_path, caplog):
    caplog.set_level("INFO")
    gate, store = recording(), str(tmp_path / "store")
    with roadsight.open_store(store, create=True) as opened:
        with pytest.raises(StoreError, match="the store has 0"):
            train_descriptor(tmp_path / "run", store=store)
        passages = [pictured(gate, number, number // 3) for number in range(30)]
        put(opened, gate, passages)
    model = train_descriptor(
        tmp_path / "run", store=store, train_iterations=2, batch_p=3
    )
    assert "Finding 4 tracks that were kept out of training" in caplog.text
    [done] = reindex(store, descriptor=model)
    assert done.model.startswith("descriptor-")
    found = roadsight.search(store, image=striped(7, 9), descriptor=str(model))
    assert found.matches[0].passage.id == passages[7].id

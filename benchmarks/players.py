"""Group against plain training, and a Market-1501 model, on rugby and netball players.

    python benchmarks/players.py PLAYERS MARKET OUT [--small]

PLAYERS is REID/datasets of shahrokh1106/ZSL-Player-Re-Identification, and MARKET holds
bounding_box_train. A picture's name is CLIP_TRACK_FRAME: a track is an identity, and a
clip is a group.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from roadsight.api.embedding import embed
from roadsight.api.ranking import Ranking
from roadsight.files import encode_jpeg, read_picture
from roadsight.reid.experiment import MODEL_FILE
from roadsight.training.reid.starting import train_descriptor

SPORTS = ("rugby", "netball")
SPLITS = {"rugby": "netball", "netball": "rugby", "most_clips": "other_clips"}
"""What is trained on, and what is then tested on."""
SEEDS = (0, 1, 2)


class Size(NamedTuple):
    width: int
    batch_p: int
    steps: int
    market_steps: int
    splits: int


FULL, SMALL = Size(96, 18, 400, 5000, 3), Size(64, 8, 120, 480, 1)


def write_list(path, rows):
    path.write_text("".join(f"{','.join(map(str, row))}\n" for row in rows))


def name_of(file):
    return tuple(map(int, file.stem.split()[0].split("_")))


def sport_lists(folder, sport, out):
    """Writes the set's own trials, in which a query has 10 candidates in its kit.
    Returns the rows of all its pictures."""
    files = {name_of(file): file for file in sorted(folder.glob("*/*/*.jpg"))}
    paths = {name: f"{sport}/{'_'.join(map(str, name))}.jpg" for name in files}
    (out / sport).mkdir(parents=True, exist_ok=True)
    for name, file in files.items():
        small = cv2.resize(read_picture(file), (108, 216), interpolation=cv2.INTER_AREA)
        (out / paths[name]).write_bytes(encode_jpeg(small, 80))
    players = DisjointSet(name[:2] for name in files)
    queries, gallery = [], []
    for trial in sorted(folder.glob("[0-9]*")):
        [query], [match], others = (
            [name_of(file) for file in sorted((trial / role).glob("*.jpg"))]
            for role in ("anchor", "positive", "negative")
        )
        players.merge(query[:2], match[:2])
        queries.append(("sought", paths[query], trial.name))
        gallery.append(("sought", paths[match], trial.name))
        gallery += [("other", paths[name], trial.name) for name in others]
    write_list(out / f"{sport}_query.csv", queries)
    write_list(out / f"{sport}_gallery.csv", gallery)
    return [(f"{players[name[:2]][1]}{sport}", paths[name], name[0]) for name in files]


def prepare(players, out):
    lists = {
        sport: sport_lists(players / f"ReidDataset_{sport.title()}", sport, out)
        for sport in SPORTS
    }
    both = lists["rugby"] + lists["netball"]
    lists["other_clips"] = [row for row in both if row[2] % 3 == 0]
    tested = {row[0] for row in lists["other_clips"]}
    lists["most_clips"] = [row for row in both if row[2] % 3 and row[0] not in tested]
    for name, rows in lists.items():
        write_list(out / f"{name}.csv", rows)
        # In a clip of one player, any ranking is right.
        clips = {}
        for identity, _, clip in rows:
            clips.setdefault(clip, set()).add(identity)
        contested = [row for row in rows if len(clips[row[2]]) > 1]
        write_list(out / f"{name}_test.csv", contested)


def scores(root, out, tested):
    """mAP and rank-1 within each clip, and for a sport in the set's own trials."""
    pairs = {"clips": (f"{tested}_test", f"{tested}_test")}
    if tested in SPORTS:
        pairs["trials"] = f"{tested}_query", f"{tested}_gallery"
    found = {}
    for test, names in pairs.items():
        lists = [out / f"{name}.csv" for name in names]
        vectors = {each: embed(each, experiment_root=root) for each in set(lists)}
        ranking = Ranking(lists[0], vectors[lists[0]], lists[1], vectors[lists[1]])
        found[test] = ranking.scores.mean_average_precision, ranking.scores.top(1)
    return found


def trained(root, listed, **flags):
    """A run that was stopped goes on, and one that ended is kept."""
    if not (root / MODEL_FILE).exists():
        augment = {"flip_augment": True, "crop_augment": True}
        train_descriptor(root, root.exists(), train_set=listed, **augment, **flags)
    return root


def report(label, runs):
    for test in runs[0]:
        figures = 100 * np.array([run[test] for run in runs])
        print(
            f"{label}, {test}: mAP, rank-1 {figures.mean(0).round(1)};",
            f"mAP of each run {figures[:, 0].round(1)}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("players", "market", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--small", action="store_true", help="Minutes on one core.")
    options = parser.parse_args()
    out, size = options.out, SMALL if options.small else FULL
    flags = {
        "batch_p": size.batch_p,
        "net_input_height": 2 * size.width,
        "net_input_width": size.width,
    }
    prepare(options.players, out)
    files = sorted((options.market / "bounding_box_train").absolute().glob("*.jpg"))
    write_list(out / "market.csv", [(file.name[:4], file) for file in files])
    for source, tested in list(SPLITS.items())[: size.splits]:
        for label, grouping in (("plain", False), ("group", True)):
            roots = [
                trained(
                    out / f"{source}-{label}-{seed}",
                    out / f"{source}.csv",
                    grouping=grouping,
                    seed=seed,
                    train_iterations=size.steps,
                    **flags,
                )
                for seed in SEEDS
            ]
            report(f"{tested}: {label}", [scores(root, out, tested) for root in roots])
        steps = size.market_steps
        root = trained(
            out / "market", out / "market.csv", train_iterations=steps, **flags
        )
        report(f"{tested}: Market-1501", [scores(root, out, tested)])

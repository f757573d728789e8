"""Group against plain training, and a Market-1501 model, on rugby and netball players.

    python benchmarks/players.py PLAYERS MARKET OUT

PLAYERS is REID/datasets of shahrokh1106/ZSL-Player-Re-Identification, and MARKET holds
bounding_box_train. A picture's name is CLIP_TRACK_FRAME: a track is an identity, and a
clip is a group.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from roadsight.api.embedding import embed
from roadsight.api.ranking import Ranking
from roadsight.files import encode_jpeg, read_picture
from roadsight.training.reid.starting import train_descriptor

SPORTS = ("rugby", "netball")
SPLITS = {"rugby": "netball", "netball": "rugby", "most_clips": "other_clips"}
"""What is trained on, and what is then tested on."""
SEEDS = (0, 1, 2)
FLAGS = {
    "batch_p": 18,
    "net_input_height": 192,
    "net_input_width": 96,
    "flip_augment": True,
    "crop_augment": True,
}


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


def train_players(out, trained, grouping, seed):
    root = out / f"{trained}-{'group' if grouping else 'plain'}-{seed}"
    flags = FLAGS | {"grouping": grouping, "seed": seed, "train_iterations": 400}
    train_descriptor(root, train_set=out / f"{trained}.csv", **flags)
    return root


def train_market(market, out, iterations=5000):
    files = sorted((market / "bounding_box_train").absolute().glob("*.jpg"))
    write_list(out / "market.csv", [(file.name[:4], file) for file in files])
    flags = FLAGS | {"train_iterations": iterations}
    train_descriptor(out / "market", train_set=out / "market.csv", **flags)
    return out / "market"


def report(label, runs):
    for test in runs[0]:
        figures = 100 * np.array([run[test] for run in runs])
        print(label, test, "mAP, rank-1:", figures.mean(0).round(1), flush=True)


if __name__ == "__main__":
    players, market, out = map(Path, sys.argv[1:])
    prepare(players, out)
    market_root = train_market(market, out)
    for trained, tested in SPLITS.items():
        report(f"{tested}: Market-1501", [scores(market_root, out, tested)])
        for grouping in (False, True):
            roots = [train_players(out, trained, grouping, seed) for seed in SEEDS]
            runs = [scores(root, out, tested) for root in roots]
            report(f"{tested}: {'group' if grouping else 'plain'}", runs)

"""The bundled descriptor on vehicles seen by two cameras: how it ranks them, for each
kind (an identity is KIND_NUMBER), and how often a match is right, by its probability.

python benchmarks/matches.py QUERY.csv GALLERY.csv

Each listed picture of the gallery becomes an undated passage, and each of the query is
searched for. Then the same again with half of the gallery's vehicles left out.
"""

import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

import roadsight
from roadsight.api.calibrating import Looker
from roadsight.api.embedding import embed
from roadsight.api.ranking import Ranking
from roadsight.api.searching import Query, search_in
from roadsight.detection.detector import ModelSettings
from roadsight.passages import Measures, Passage, Recording
from roadsight.pipeline.models import load_models
from roadsight.reid.lists import read_list

queries, gallery = (read_list(Path(each)) for each in sys.argv[1:3])
with tempfile.TemporaryDirectory() as folder:
    query_file, gallery_file = (
        embed(each.file, filename=Path(folder, each.file.name))
        for each in (queries, gallery)
    )
    scores = Ranking(queries.file, query_file, gallery.file, gallery_file).scores
kinds = np.array([queries.identities[at].split("_")[0] for at in scores.queries])
for kind in ("all", *np.unique(kinds)):
    # With one true match, a precision of 1 is the first rank.
    own = scores.average_precisions[(kinds == kind) | (kind == "all")]
    print(f"{len(own):4} {kind}: mAP {own.mean():.1%}, rank-1 {(own == 1).mean():.1%}")

looker, models = Looker(ModelSettings()), cache(partial(load_models, ModelSettings()))
recording = Recording("gallery", "gallery", None, (), {}, "UTC", {})
looks = gallery.each_picture(None, lambda picture: looker([picture]))
passages = [
    Passage(
        *(str(row), 1, True, "gallery", "gallery", None, row, row, "car", True),
        *(attributes, Measures(), (), np.zeros((1, 6)), descriptor, looker.model),
    )
    for row, (descriptor, attributes) in enumerate(looks)
]
for step in (1, 2):
    with (
        tempfile.TemporaryDirectory() as folder,
        roadsight.open_store(folder, create=True) as store,
    ):
        store.begin(recording, []).save(recording, passages[::step], None)
        found = np.array(
            [
                (
                    each.match_probability,
                    gallery.identities[int(each.passage.id)] == name,
                )
                for name, path in zip(
                    queries.identities, queries.located(None), strict=True
                )
                for each in search_in(store, Query(image=path), models).matches
            ]
        )
    true = sum(gallery.identities[::step].count(each) for each in queries.identities)
    print(
        f"{len(queries)} queries, {len(passages[::step])} passages, {true} true matches"
    )
    for least, most in ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)):
        band = found[(found[:, 0] >= least) & (found[:, 0] < most)]
        said, right = band.mean(axis=0)
        print(
            f"  {len(band):5} given {said:.3f} on average: {right:.1%} right, "
            f"{band[:, 1].sum() / true:.1%} of the true matches"
        )

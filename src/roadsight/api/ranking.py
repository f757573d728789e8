"""`reid evaluate`: how well a gallery's vectors rank the matches of queries."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import cv2
import numpy as np

from roadsight.drafts import write_whole
from roadsight.errors import InputError, UsageError
from roadsight.evaluation.reid import (
    Excluder,
    RankingScores,
    distances,
    same_identity,
    score_ranking,
)
from roadsight.evaluation.reid_excluders import ExcluderName, excluder_for
from roadsight.evaluation.reid_picture import SHOWN_RANKS, Ranked, draw_ranking
from roadsight.files import PICTURE_SUFFIXES
from roadsight.reid.embeddings import Embeddings, read_embeddings
from roadsight.reid.experiment import Metric
from roadsight.reid.lists import PictureList, read_list

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Embedded:
    pictures: PictureList
    embeddings: Embeddings


class Ranking:
    """The gallery, ordered by its distance from each query.

    `metric` is by default the one that the model was trained for, and `excluder` is
    `scene` where both lists have groups, else `diagonal`.
    """

    def __init__(
        self,
        query_dataset: str | Path,
        query_embeddings: str | Path,
        gallery_dataset: str | Path,
        gallery_embeddings: str | Path,
        *,
        metric: Metric | None = None,
        excluder: ExcluderName | None = None,
        use_market_ap: bool = False,
    ) -> None:
        self._query = query = _read(Path(query_dataset), Path(query_embeddings))
        self._gallery = gallery = _read(Path(gallery_dataset), Path(gallery_embeddings))
        if problem := _mismatch(query.embeddings, gallery.embeddings):
            raise InputError(f"{query_embeddings} and {gallery_embeddings}: {problem}")
        trained_for = [m for m in get_args(Metric) if m == query.embeddings.metric]
        self.metric: Metric = metric or next(iter(trained_for), "euclidean")
        grouped = query.pictures.groups and gallery.pictures.groups
        self.excluder: ExcluderName = excluder or ("scene" if grouped else "diagonal")
        self._excluded: Excluder = excluder_for(
            self.excluder, query.pictures, gallery.pictures
        )
        self.scores: RankingScores = score_ranking(
            distances(
                query.embeddings.vectors, gallery.embeddings.vectors, self.metric
            ),
            same_identity(query.pictures.identities, gallery.pictures.identities),
            self._excluded,
            use_market_ap,
        )
        self._name_unmatched()

    def draw(
        self, path: str | Path, image_root: str | Path | None = None, rows: int = 12
    ) -> None:
        """Shows queries spread evenly from the best ranked to the worst."""
        path, root = Path(path), Path(image_root) if image_root else None
        if path.suffix.lower() not in PICTURE_SUFFIXES - {".jfif"}:
            raise UsageError(f"{path}: name a picture, such as ranks.png")
        query, gallery = self._query.pictures, self._gallery.pictures
        query_files, gallery_files = query.located(root), gallery.located(root)
        precisions = self.scores.average_precisions
        places = np.linspace(0, len(precisions) - 1, rows).round().astype(int)
        picks = np.argsort(-precisions, kind="stable")[np.unique(places)]
        sought = self.scores.queries[picks]
        vectors = self._query.embeddings.vectors[sought]
        apart = distances(vectors, self._gallery.embeddings.vectors, self.metric)
        ranked = []
        for index, precision, row in zip(sought, precisions[picks], apart, strict=True):
            row[self._excluded(index)] = np.inf
            nearest = [
                (gallery_files[at], gallery.identities[at] == query.identities[index])
                for at in np.argsort(row, kind="stable")[:SHOWN_RANKS]
                if row[at] < np.inf
            ]
            ranked.append(Ranked(query_files[index], precision, nearest))
        write_whole(path, cv2.imencode(path.suffix, draw_ranking(ranked))[1].tobytes())

    def _name_unmatched(self) -> None:
        query, gallery = self._query.pictures, self._gallery.pictures
        unmatched = np.setdiff1d(np.arange(len(query)), self.scores.queries).tolist()
        if len(unmatched) == len(query):
            raise InputError(
                f"{query.file}: no query has a match in {gallery.file} that the "
                f"excluder `{self.excluder}` leaves; their identities look like "
                f"{query.identities[0]!r} and {gallery.identities[0]!r}"
            )
        if unmatched:
            log.warning(
                "%s: no true match in the gallery, so left out of the scores",
                query.place(unmatched),
            )


def _read(dataset: Path, file: Path) -> _Embedded:
    pictures, embeddings = read_list(dataset), read_embeddings(file)
    if len(embeddings.vectors) != len(pictures):
        raise InputError(
            f"{file} holds {len(embeddings.vectors)} vectors, but {dataset} lists "
            f"{len(pictures)} pictures; embed it again"
        )
    return _Embedded(pictures, embeddings)


def _mismatch(one: Embeddings, other: Embeddings) -> str | None:
    sizes = one.vectors.shape[1], other.vectors.shape[1]
    if sizes[0] != sizes[1]:
        return f"their vectors have {sizes[0]} and {sizes[1]} numbers"
    if one.model and other.model and one.model != other.model:
        return f"different models made them, {one.model} and {other.model}"
    return None

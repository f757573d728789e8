"""`models reindex`: a store's descriptors, made again from its bestshots."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from os import cpu_count, fspath
from threading import Event

import numpy as np

from roadsight.api.arguments import PathLike
from roadsight.api.options import overridden
from roadsight.attributes.siglip import load_siglip
from roadsight.detection.detector import Preset
from roadsight.errors import InputError, StoreError
from roadsight.files import decode_jpeg
from roadsight.inference import Runtime
from roadsight.passages import Passage
from roadsight.pipeline.models import load_descriptor
from roadsight.pipeline.site import Site, site_from
from roadsight.records import Array
from roadsight.reid.descriptor_net import shot_weight, unit
from roadsight.store import Store, open_store

log = logging.getLogger(__name__)

PAGE = 500
_NAMED_FAILURES = 5

Progress = Callable[[int, int], None]


@dataclass(frozen=True, slots=True)
class Reindexed:
    """Counts of passages, for one model."""

    model: str
    described: int
    """By this run."""
    unreadable: int
    """None of their bestshots could be read, so they keep what they had."""
    searchable: int
    """All that now have a descriptor of this model."""


@dataclass(frozen=True, slots=True)
class _Job:
    model: str
    describe: Callable[[Array], Array]
    weigh: Callable[[float], float]
    """From a bestshot's quality."""
    main: bool
    page: int
    """Passages saved at a time: a few seconds' work."""


def reindex(
    store: PathLike,
    *,
    config: PathLike | Site | None = None,
    preset: Preset | None = None,
    descriptor: PathLike | None = None,
    runtime: Runtime | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> list[Reindexed]:
    """Gives every passage that has pictures the descriptor of these models, and with
    `accurate` the vector that words are compared with. Those of other models are kept.

    What is done is saved as it goes, so a second call does only what is left.
    """
    settings = overridden(
        site_from(config)[0].models,
        preset=preset,
        descriptor=descriptor and fspath(descriptor),
        runtime=runtime,
    )
    with open_store(fspath(store)) as opened:
        net = load_descriptor(settings)
        jobs = [_Job(net.id, net, shot_weight, main=True, page=PAGE)]
        if settings.preset == "accurate":
            siglip = load_siglip(settings.runtime)
            jobs.append(_Job(siglip.id, siglip.embed, lambda _: 1, main=False, page=8))
        return [_run(opened, job, progress, stop or Event()) for job in jobs]


def _run(store: Store, job: _Job, progress: Progress | None, stop: Event) -> Reindexed:
    tally = store.described(main_only=job.main)
    have = sum(count for (_, model), count in tally.items() if model == job.model)
    due = sum(store.described().values()) - have
    described = unreadable = 0
    waiting = store.undescribed(job.model, main=job.main)
    with ThreadPoolExecutor(cpu_count()) as pool:
        while not stop.is_set() and (page := list(islice(waiting, job.page))):
            made = []
            vectors = pool.map(partial(_vector, store, job), page)
            for passage, vector in zip(page, vectors, strict=True):
                if isinstance(vector, np.ndarray):
                    made.append((passage, vector))
                elif (unreadable := unreadable + 1) <= _NAMED_FAILURES:
                    log.warning("Passage %s is left as it was: %s", passage.id, vector)
            store.add_descriptors(job.model, made, main=job.main)
            described += len(made)
            if progress:
                progress(described + unreadable, due)
    searchable = store.descriptor_models().get(job.model, 0)
    return Reindexed(job.model, described, unreadable, searchable)


def _vector(store: Store, job: _Job, passage: Passage) -> Array | str:
    """Or why there is none."""
    if job.model in passage.other_descriptors:
        return passage.other_descriptors[job.model]
    shares: list[Array] = []
    problem = "it has no picture"
    for shot in passage.bestshots:
        try:
            if shot.image is not None:
                picture = decode_jpeg(store.picture(shot.image))
                shares.append(job.weigh(shot.quality) * job.describe(picture))
        except (InputError, StoreError) as error:
            problem = str(error)
    return unit(np.sum(shares, axis=0)) if shares else problem

"""Analyses one recording into a store."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from threading import Event

from roadsight.errors import StoreError
from roadsight.passages import Passage, Recording
from roadsight.pipeline.accounting import Account, Accountant
from roadsight.pipeline.describing import Track, described
from roadsight.pipeline.finishing import finished
from roadsight.pipeline.looking import Look, Looker
from roadsight.pipeline.models import Models
from roadsight.pipeline.observing import Observer, ObserverState
from roadsight.pipeline.receiving import displaces
from roadsight.pipeline.sampling import Sampler, Shed
from roadsight.pipeline.setup import Setup, set_up
from roadsight.pipeline.site import Camera, Site
from roadsight.store import RecordingWriter, Store
from roadsight.video.footage import Footage, Loss

log = logging.getLogger(__name__)

SAVE_EVERY_S = 2.0


@dataclass(frozen=True, slots=True)
class Workshop:
    """What all the recordings of a run share."""

    site: Site
    models: Models
    store: Store
    pool: Executor
    stop: Event


def analyse_recording(
    footage: Footage,
    camera: Camera,
    replaces: Sequence[Recording],
    workshop: Workshop,
    on_frame: Callable[[float], None],
    on_look: Callable[[Look], None],
) -> tuple[Recording, bool]:
    """Returns the analysis, and whether it was kept: a whole one is not displaced."""
    setup = set_up(footage, camera, workshop.site, replaces).with_models(
        workshop.models
    )
    writer = workshop.store.begin(setup.recording, setup.replaces)
    observer = Observer(setup, workshop.models, ObserverState())
    accountant = Accountant(setup, Account())
    saver = _Saver(setup, workshop.models, writer)
    looker = Looker(setup, workshop.models.detector)
    sampler = Sampler(footage, workshop.site.detect_hz, looker, workshop.pool, on_frame)
    try:
        with closing(sampler.results(workshop.stop)) as results:
            for item in results:
                if isinstance(item, Look):
                    observation = observer.see(item)
                    saver.add(accountant.see(observation), observation.still)
                    on_look(item)
                elif isinstance(item, Loss):
                    observer.miss("damaged", item)
                elif isinstance(item, Shed):
                    observer.miss("shed")
                if saver.is_due():
                    saver.save(accountant.recording())
        saver.add(accountant.finish(observer.end(sampler.reached_end)))
        recording = accountant.recording()
        saver.save(recording)
        _spare_new_marks(workshop.store, camera.id, replaces)
    except BaseException:
        if replaces:
            writer.discard()
        raise
    if not displaces(recording, replaces):
        log.warning("%s: not read to its end, so its earlier analysis stays", camera.id)
        writer.discard()
        return recording, False
    writer.commit()
    _warn_of_gaps(recording)
    return recording, True


def _spare_new_marks(store: Store, camera: str, replaces: Sequence[Recording]) -> None:
    """Someone may have held or corrected a passage while its footage was analysed."""
    unmarked = {each.id for each in replaces if not (each.held or each.corrected)}
    for each in store.recordings(camera) if unmarked else ():
        if each.id in unmarked and (each.held or each.corrected):
            raise StoreError(
                f"{camera}: a passage was held or corrected meanwhile, so the earlier "
                "analysis stays; --replace gives that up"
            )


def _warn_of_gaps(recording: Recording) -> None:
    for reason in dict.fromkeys(span.gap for span in recording.coverage if span.gap):
        spans = [span for span in recording.coverage if span.gap == reason]
        log.warning(
            "%s: %.1f s not counted, first at %.1f s: %s%s",
            recording.camera,
            sum(span.end_s - span.start_s for span in spans),
            spans[0].start_s,
            reason,
            "; if the camera is meant to move, set `fixed: false`"
            * (reason == "moved"),
        )


class _Saver:
    """Makes passages of tracks as they come, and saves them every few seconds."""

    def __init__(self, setup: Setup, models: Models, writer: RecordingWriter) -> None:
        self._context = (setup.camera, setup.site, models)
        self._writer = writer
        self._unsaved: list[Passage] = []
        self._still: bytes | None = None
        self._saved_at = time.monotonic()

    def add(self, tracks: Sequence[Track], still: bytes | None = None) -> None:
        self._still = still or self._still
        for track in tracks:
            passage = described(track, *self._context)
            self._unsaved.append(finished(passage, track.size, *self._context))

    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SAVE_EVERY_S

    def save(self, recording: Recording) -> None:
        self._writer.save(recording, self._unsaved, self._still)
        self._unsaved, self._still, self._saved_at = [], None, time.monotonic()

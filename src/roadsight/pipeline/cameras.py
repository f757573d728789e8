"""Runs a site's cameras: streams side by side, and files one after another."""

import logging
import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from os import cpu_count
from pathlib import Path
from threading import Event

import cv2

from roadsight.errors import InputError, RoadsightError
from roadsight.passages import Recording
from roadsight.pipeline.looking import Look
from roadsight.pipeline.models import Models
from roadsight.pipeline.recording import Workshop, analyse_recording
from roadsight.pipeline.recount import as_stored, recount
from roadsight.pipeline.revisits import Step, earlier_timing, other_holders, steps_for
from roadsight.pipeline.setup import settings_of
from roadsight.pipeline.site import Camera, Site
from roadsight.pipeline.sources import Input, plan_files
from roadsight.store import Store
from roadsight.video.footage import Footage
from roadsight.video.live import Stream, is_address
from roadsight.video.tape import Tape

log = logging.getLogger(__name__)

_POLL_S = 0.2


@dataclass(frozen=True, slots=True)
class Progress:
    frames: int
    """Decoded so far, by all cameras."""
    done_s: float
    total_s: float | None
    """Of footage. None with a live source."""


@dataclass(frozen=True, slots=True)
class RunOptions:
    site_folder: Path = Path()
    replace: bool = False
    duration_s: float | None = None
    """How long streams are watched. None: until the stop."""
    keep_frame_times: bool = False
    tape_folder: Path | None = None
    """Where streams' analysed frames are kept, to be seen again."""


@dataclass(frozen=True, slots=True)
class Visit:
    """One recording, as this run left it."""

    recording: Recording
    analysed: bool
    """False where it was stored already."""
    footage: Footage | None
    """Its frames, if they can be read again."""
    frame_times_s: Sequence[float]
    """Empty unless asked for and analysed."""


@dataclass(slots=True)
class CameraRun:
    camera: Camera
    stream: Stream | None = None
    steps: list[Step] = field(default_factory=list)
    visits: list[Visit] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    replaced: bool = False
    finished: bool = False
    frames: int = 0
    done_s: float = 0

    def fail(self, problem: str) -> None:
        self.problems.append(problem)
        log.error("%s", problem)


def run_cameras(
    inputs: Sequence[Input],
    site: Site,
    models: Models,
    store: Store,
    options: RunOptions,
    stop: Event,
    on_progress: Callable[[Progress], None],
) -> list[CameraRun]:
    """One camera's failure stops no other. On `stop` or Ctrl-C, all that was analysed
    is saved first."""
    with ThreadPoolExecutor(cpu_count(), "detector") as pool, _opencv_on_one_thread():
        workshop = Workshop(site, models, store, pool, Event())
        everything = cache(store.recordings)
        runs = [_planned(each, workshop, options, everything) for each in inputs]
        streams = [run for run in runs if run.stream]
        files = [run for run in runs if not run.stream]
        watching, connected = replace(workshop, stop=Event()), Event()
        steps = [step for run in files for step in run.steps if not step.stored]
        total_s = sum(step.footage.duration_s or 0 for step in steps)
        ends_at = time.monotonic() + (options.duration_s or float("inf"))
        with ThreadPoolExecutor(len(streams) + 1, "camera") as cameras:
            pending = {
                cameras.submit(_read_files, files, workshop, options),
                *(
                    cameras.submit(_watch, run, watching, options, connected)
                    for run in streams
                ),
            }
            try:
                while pending and not stop.is_set():
                    done, pending = wait(pending, _POLL_S)
                    for future in done:
                        future.result()
                    if time.monotonic() >= ends_at:
                        watching.stop.set()
                    frames = sum(run.frames for run in runs)
                    done_s = sum(run.done_s for run in runs)
                    on_progress(Progress(frames, done_s, None if streams else total_s))
            finally:
                workshop.stop.set()
                watching.stop.set()
        for future in pending:
            future.result()
    return runs


@contextmanager
def _opencv_on_one_thread() -> Iterator[None]:
    """Every core has work of its own, and OpenCV's threads would spin against it."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(threads)


def _planned(
    given: Input,
    workshop: Workshop,
    options: RunOptions,
    everything: Callable[[], list[Recording]],
) -> CameraRun:
    """`everything` gives all the stored recordings, which only a new camera needs."""
    camera = given.camera
    if not given.in_site:
        camera = as_stored(camera, workshop.store)
    run = CameraRun(camera)
    try:
        recount(workshop.store, camera.id, camera, workshop.site.zone_of(camera))
        sources = given.sources or (camera.located(options.site_folder),)
        if is_address(sources[0]):
            run.stream = Stream(sources[0])
            return run
        plan = plan_files(camera, sources, workshop.site.zone_of(camera))
        stored = workshop.store.recordings(camera.id)
        if timing := earlier_timing(plan.recordings, camera, stored):
            camera = run.camera = camera.model_copy(update=timing)
            plan = plan_files(camera, sources, workshop.site.zone_of(camera))
        for other in () if stored else other_holders(plan.recordings, everything()):
            log.warning("%s: the same footage is stored as camera %s", camera.id, other)
        for note in plan.notes:
            log.info("%s: %s", camera.id, note)
        for problem in plan.problems:
            run.fail(problem)
        run.steps = _steps(plan.recordings, camera, workshop, options)
    except RoadsightError as error:
        run.fail(str(error))
    return run


def _steps(
    recordings: Sequence[Footage],
    camera: Camera,
    workshop: Workshop,
    options: RunOptions,
) -> list[Step]:
    settings = settings_of(camera, workshop.site, workshop.models)
    stored = workshop.store.recordings(camera.id)
    return steps_for(recordings, stored, settings, options.replace)


def _read_files(runs: list[CameraRun], workshop: Workshop, options: RunOptions) -> None:
    for run in runs:
        for step in run.steps:
            if workshop.stop.is_set():
                return
            try:
                _take(step, run, workshop, options)
            except RoadsightError as error:
                run.fail(str(error))
        run.finished = not workshop.stop.is_set()


def _watch(
    run: CameraRun, workshop: Workshop, options: RunOptions, connected: Event
) -> None:
    assert run.stream is not None
    camera = run.camera
    start = camera.start_in(workshop.site.zone_of(camera))
    try:
        with closing(run.stream.connections(workshop.stop, connected, start)) as each:
            for connection in each:
                log.info("%s: connected to %s", camera.id, run.stream.name)
                for step in _steps([connection], camera, workshop, options):
                    _take(step, run, workshop, options)
        if not run.visits:
            raise InputError(run.stream.problem)
    except RoadsightError as error:
        run.fail(str(error))
    run.finished = True


def _take(step: Step, run: CameraRun, workshop: Workshop, options: RunOptions) -> None:
    footage: Footage | None = None if run.stream else step.footage
    times_s = array("d")
    recording = step.stored
    if recording is None:
        begun_s = run.done_s
        if step.replaces:
            log.info("%s: analysing again, since %s", run.camera.id, step.reason)
        tape = None
        if run.stream and options.tape_folder and run.camera.keep == "pictures":
            tape = Tape(options.tape_folder, workshop.site.detect_hz)

        def on_frame(time_s: float) -> None:
            run.frames += 1
            run.done_s = begun_s + time_s
            if options.keep_frame_times:
                times_s.append(time_s)

        def on_look(look: Look) -> None:
            if tape:
                tape.add(look.frame)

        try:
            recording, kept = analyse_recording(
                step.footage, run.camera, step.replaces, workshop, on_frame, on_look
            )
        finally:
            footage = tape.finish() if tape else footage
        if not kept:
            for loss in recording.losses:
                run.fail(loss)
            return
        run.replaced |= bool(step.replaces)
    elif recording.parts != step.footage.parts:
        footage = None
    run.visits.append(Visit(recording, step.stored is None, footage, times_s))
    for loss in recording.losses:
        if recording.parts:
            run.fail(loss)
        else:
            log.warning("%s", loss)

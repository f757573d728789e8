"""`analyze`: footage in, a store with its report out."""

import os
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import Event

from roadsight.api.arguments import PathLike
from roadsight.api.options import overridden
from roadsight.detection.detector import Preset
from roadsight.errors import RoadsightError, UsageError
from roadsight.inference import Runtime
from roadsight.passages import Recording
from roadsight.pipeline.cameras import CameraRun, Progress, RunOptions, run_cameras
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import Site, site_from
from roadsight.pipeline.sources import Input, assign
from roadsight.report.folder import REPORT_FILE, write_camera_files, write_overview
from roadsight.store import Filters, FolderStore, Store, is_postgres, open_store
from roadsight.video.times import NamePattern, parse_time


@dataclass(frozen=True, slots=True)
class CameraResult:
    camera: str
    recordings: tuple[Recording, ...]
    passages: int
    """In those recordings, as are the crossings."""
    crossings: int
    frames: int
    """Decoded in this run: 0 where everything was stored already."""
    problems: tuple[str, ...]
    finished: bool
    """False where the run was stopped before the end of its files."""


@dataclass(frozen=True, slots=True)
class Analysis:
    cameras: tuple[CameraResult, ...]
    report: Path | None
    """A Postgres store has none."""
    elapsed_s: float
    """From when the models were loaded."""

    @property
    def problems(self) -> list[str]:
        return [problem for camera in self.cameras for problem in camera.problems]


def analyze(
    sources: PathLike | Iterable[PathLike] = (),
    *,
    out: PathLike,
    config: PathLike | Site | None = None,
    camera: str | None = None,
    start: datetime | str | None = None,
    time_from_name: str | None = None,
    timezone: str | None = None,
    stills_fps: float | None = None,
    detect_hz: float | None = None,
    preset: Preset | None = None,
    detector: PathLike | None = None,
    runtime: Runtime | None = None,
    duration_s: float | None = None,
    replace: bool = False,
    mot: bool = False,
    video: bool = False,
    stop: Event | None = None,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> Analysis:
    """Adds files, folders and streams to the store `out`; with no source, the site's.

    An input that fails is named in `problems`, and the others go on. A wrong argument
    or setting raises UsageError before anything is written. Setting `stop` ends the
    run and keeps what was done.
    """
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    if duration_s is not None and not duration_s > 0:
        raise UsageError(f"the duration must be above 0 seconds, not {duration_s}")
    if (mot or video) and is_postgres(out):
        raise UsageError(
            "--mot and --video write into a folder store, not into Postgres"
        )
    site, site_folder = site_from(config)
    chosen = overridden(
        site.models, preset=preset, detector=detector and str(detector), runtime=runtime
    )
    site = overridden(site, detect_hz=detect_hz, models=chosen)
    start = start.isoformat() if isinstance(start, datetime) else start
    timing = {
        "start": start,
        "time_from_name": time_from_name,
        "stills_fps": stills_fps,
        "timezone": timezone,
    }
    inputs = [
        Input(overridden(each.camera, **timing), each.sources)
        for each in assign(
            [os.fspath(each) for each in sources], camera, site, site_folder
        )
    ]
    for each in inputs:
        if start is not None:
            parse_time(start, site.zone_of(each.camera))
        if time_from_name is not None:
            NamePattern(time_from_name, site.zone_of(each.camera))
    models = load_models(site.models)
    began, stop = time.perf_counter(), stop or Event()
    with (
        open_store(out, create=True) as store,
        tempfile.TemporaryDirectory(prefix="roadsight-") as tapes,
    ):
        options = RunOptions(
            site_folder, replace, duration_s, mot, Path(tapes) if video else None
        )
        runs = run_cameras(inputs, site, models, store, options, stop, on_progress)
        write_overview(store)
        report = None
        if isinstance(store, FolderStore):
            report = store.folder / REPORT_FILE
            store.index()
            for run in runs:
                # Ctrl-C is how a stream ends, so that its files are still wanted.
                halt = Event() if run.stream else stop
                try:
                    write_camera_files(store, run, mot, video, halt)
                except RoadsightError as error:
                    run.fail(str(error))
        results = tuple(_result(run, store) for run in runs)
    return Analysis(results, report, time.perf_counter() - began)


def _result(run: CameraRun, store: Store) -> CameraResult:
    recordings = {visit.recording.id: visit.recording for visit in run.visits}
    events = store.events(run.camera.id, ["line"], speeds=False)
    return CameraResult(
        run.camera.id,
        tuple(recordings.values()),
        store.count(Filters(recordings=list(recordings))) if recordings else 0,
        sum(len(each.times_s) for key in recordings for each in events.get(key, ())),
        run.frames,
        tuple(run.problems),
        run.finished,
    )

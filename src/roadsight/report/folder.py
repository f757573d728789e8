"""Brings the files beside a folder store's database up to date."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event

from roadsight.drafts import discard_drafts
from roadsight.passages import Passage
from roadsight.pipeline.cameras import CameraRun, Visit
from roadsight.pipeline.linking import Linker
from roadsight.report.output import mot_path, video_path
from roadsight.report.page import Report
from roadsight.report.tables import write_passages, write_tracks
from roadsight.report.video import Stopped, Stretch, write_video
from roadsight.store import FolderStore, Store
from roadsight.video.frame import Frame

log = logging.getLogger(__name__)

REPORT_FILE = "report.html"
PASSAGES_FILE = "passages.jsonl"
_ABANDONED_S = 600


def write_overview(store: Store) -> None:
    """Links journeys first. A Postgres store has no such files."""
    Linker(store).update()
    if not isinstance(store, FolderStore):
        return
    for name in (PASSAGES_FILE, REPORT_FILE):
        discard_drafts(store.folder / name, idle_s=_ABANDONED_S)
    erased = None
    # What another process erases meanwhile would be back in these files.
    while erased != (erased := len(store.tombstones())):
        _write_files(store)


def _write_files(store: FolderStore) -> None:
    report = Report(store)

    def reported() -> Iterator[Passage]:
        for passage in store.passages():
            report.add(passage)
            yield passage

    write_passages(store.folder / PASSAGES_FILE, reported())
    report.write(store.folder / REPORT_FILE)


def remove_camera_files(store: FolderStore, camera: str) -> list[Path]:
    """They show other passages than are stored, and maybe what is to be blanked."""
    paths = mot_path(store.folder, camera), video_path(store.folder, camera)
    found = [path for path in paths if path.exists()]
    for path in paths:
        discard_drafts(path)
        path.unlink(missing_ok=True)
    return found


def write_camera_files(
    store: FolderStore, run: CameraRun, mot: bool, video: bool, stop: Event
) -> None:
    """The MOT file and the video of the footage that this run was given."""
    camera = run.camera
    tracks_file = mot_path(store.folder, camera.id)
    video_file = video_path(store.folder, camera.id)
    if run.replaced:
        remove_camera_files(store, camera.id)
    visits = [visit for visit in run.visits if visit.analysed or visit.footage]
    if (mot or video) and len(visits) < len(run.visits):
        log.warning("%s: --mot and --video need all of a recording's files", camera.id)
    if mot and visits:
        timed = ((visit.recording, _frame_times_s(visit)) for visit in visits)
        write_tracks(tracks_file, store, timed)
    seen = [
        Stretch(visit.recording, visit.footage.frames(), 0, visit.recording.duration_s)
        for visit in visits
        if visit.footage and visit.recording.size != (0, 0)
    ]
    if video and camera.keep != "pictures":
        log.warning("%s: no video is written with `keep: %s`", camera.id, camera.keep)
    elif video and seen:
        log.info("%s: writing %s", camera.id, video_file)
        try:
            write_video(video_file, store, seen, stop)
        except Stopped:
            run.finished = False


def _frame_times_s(visit: Visit) -> Sequence[float]:
    if visit.analysed or visit.footage is None:
        return visit.frame_times_s
    return [each.time_s for each in visit.footage.frames() if isinstance(each, Frame)]

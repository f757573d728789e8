"""Decides which camera each source belongs to, and reads the plan of its footage."""

import logging
import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path, PurePath, PurePosixPath
from unicodedata import normalize

from pydantic import ValidationError

from roadsight.errors import InputError, UsageError
from roadsight.files import PICTURE_SUFFIXES, expanded, explain, natural_order
from roadsight.pipeline.site import Camera, Site
from roadsight.video.files import VIDEO_SUFFIXES, FileFootage, VideoFile, probe
from roadsight.video.live import is_address, redacted
from roadsight.video.stills import StillFootage, plan_stills
from roadsight.video.timeline import plan
from roadsight.video.times import NamePattern

log = logging.getLogger(__name__)

GIVEN = "<given>"
"""The source of a camera that no site describes."""


@dataclass(frozen=True, slots=True)
class Input:
    camera: Camera
    sources: tuple[str, ...]
    """Files and folders, or one address. With none, the camera's own."""

    @property
    def in_site(self) -> bool:
        return self.camera.source != GIVEN


@dataclass(slots=True)
class Plan:
    recordings: list[FileFootage | StillFootage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    unreadable: list[Path] = field(default_factory=list)


def assign(
    sources: Sequence[str], camera_id: str | None, site: Site, site_folder: Path
) -> list[Input]:
    """A source takes the settings of the site's camera that has its id or its path."""
    sources = list(dict.fromkeys(expanded(sources)))
    known = {camera.id: camera for camera in site.cameras}
    if camera_id is not None:
        if known and camera_id not in known:
            raise UsageError(
                f"the site has no camera {camera_id!r}: {', '.join(known)}"
            )
        if len(sources) > 1 and any(map(is_address, sources)):
            raise UsageError(f"{camera_id}: a stream must be its camera's only source")
    if not sources and not known:
        raise UsageError("nothing to analyse: give a source, or a site with cameras")
    if camera_id is not None:
        return [Input(known.get(camera_id) or _plain(camera_id), tuple(sources))]
    if not sources:
        return [Input(camera, ()) for camera in site.cameras]

    groups: dict[str, list[str]] = {}
    for source in sources:
        still = not is_address(source) and _is_picture(Path(source))
        groups.setdefault(str(Path(source).parent) if still else source, []).append(
            source
        )
    cameras: dict[str, tuple[Camera, list[str]]] = {}
    for (place, members), name in zip(groups.items(), _ids(list(groups)), strict=True):
        camera = _owner(place, site, site_folder) or known.get(normalize("NFC", name))
        if camera is None and len(known) == len(groups) == 1:
            camera = site.cameras[0]
        if camera is None and any(map(_restricts, site.cameras)):
            raise UsageError(
                f"{name}: the site limits what is kept, but none of its cameras has "
                "this id or source; say which it is with --camera"
            )
        if camera is None and known:
            log.warning("%s is no camera of the site, so it has no lines", name)
        camera = camera or _plain(
            re.sub(r"[\x00-\x1f\x7f]", "_", name).strip()[-255:] or "camera"
        )
        cameras.setdefault(camera.id, (camera, []))[1].extend(members)
    return [Input(camera, tuple(members)) for camera, members in cameras.values()]


def plan_files(camera: Camera, sources: Sequence[str], zone: tzinfo) -> Plan:
    start, pattern = camera.start_in(zone), camera.pattern_in(zone)
    result = Plan()
    paths: list[Path] = []
    for source in sources:
        try:
            paths += _contents(Path(source), result.notes)
        except InputError as error:
            result.problems.append(str(error))
    paths = sorted(set(paths), key=natural_order)
    videos = _probed([path for path in paths if not _is_picture(path)], pattern, result)
    if videos:
        timeline = plan(videos, start, pattern, result.unreadable, zone)
        result.recordings += timeline.recordings
        result.notes += timeline.notes
    if stills := [path for path in paths if _is_picture(path)]:
        try:
            footage = plan_stills(stills, start, pattern, camera.stills_fps)
            result.recordings.append(footage)
            result.notes.append(footage.note)
        except InputError as error:
            result.problems.append(str(error))
    return result


def _probed(
    paths: Sequence[Path], pattern: NamePattern | None, result: Plan
) -> list[VideoFile]:
    """Without copies, unless their names give them other times."""
    videos: dict[str, VideoFile] = {}
    for path in paths:
        try:
            video = probe(path)
        except InputError as error:
            result.problems.append(str(error))
            result.unreadable.append(path)
            continue
        part, first = video.part, videos.get(video.part.digest)
        time = pattern and pattern.time_in(path.name)
        if first and pattern and time != pattern.time_in(first.path.name):
            video = replace(video, part=replace(part, digest=f"{part.digest}/{time}"))
        first = videos.setdefault(video.part.digest, video)
        if first is not video:
            result.notes.append(f"{path.name} is a copy of {first.path.name}: left out")
    return list(videos.values())


def _contents(path: Path, notes: list[str]) -> list[Path]:
    """A folder's videos, or else its stills. Recorders nest theirs by day and hour."""
    try:
        if not path.is_dir():
            path.stat()
            return [path]
        files = [each for each in path.rglob("*") if _is_footage(each, path)]
        kind = [each for each in files if not _is_picture(each)] or files
        taken = [each for each in kind if each.parent == path] or kind
        if len(taken) < len(kind):
            notes.append(f"{len(kind) - len(taken)} files in subfolders are left out")
        if taken:
            return taken
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    raise InputError(f"{path}: the folder holds no videos or stills")


def _is_footage(path: Path, folder: Path) -> bool:
    inside = path.relative_to(folder)
    return (
        path.suffix.lower() in VIDEO_SUFFIXES | PICTURE_SUFFIXES
        and not any(part.startswith(".") for part in inside.parts)
        and not any(
            (folder / each / "roadsight.db").exists() for each in inside.parents[:-1]
        )
        and path.is_file()
    )


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def _ids(places: Sequence[str]) -> list[str]:
    """Each place's shortest name that no other place can go by."""
    spellings = [_spellings(place) for place in places]
    distinct = set(map(tuple, spellings))
    counts = Counter(name for each in distinct for name in {*map(str.casefold, each)})
    names = [
        next((name for name in each if counts[name.casefold()] == 1), each[-1])
        for each in spellings
    ]
    # Two streams may differ in nothing but their queries.
    return [
        f"{name}_{names[: index + 1].count(name)}"
        if is_address(place) and names.count(name) > 1
        else name
        for index, (place, name) in enumerate(zip(places, names, strict=True))
    ]


def _spellings(place: str) -> list[str]:
    """The stem, then with more and more folders in front; then the same with suffix."""
    path: PurePath
    if is_address(place):
        path = PurePosixPath(redacted(place).partition("://")[2].replace(":", "_"))
        has_suffix = len(path.parts) > 1
    else:
        path = Path(place).absolute()
        path = Path(os.path.realpath(path)) if ".." in path.parts else path
        has_suffix = not path.is_dir()
    folders = [part for part in path.parent.parts if part != path.anchor]
    return [
        "_".join([*folders[len(folders) - depth :], name]) or "camera"
        for name in (path.stem if has_suffix else path.name, path.name)
        for depth in range(len(folders) + 1)
    ]


def _owner(place: str, site: Site, site_folder: Path) -> Camera | None:
    """The camera whose source is this place, or else the nearest folder around it."""
    owners: dict[Path | str, Camera] = {}
    for camera in reversed(site.cameras):
        with suppress(InputError):
            source = camera.located(site_folder)
            owners[source if is_address(source) else Path(os.path.realpath(source))] = (
                camera
            )
    if is_address(place):
        return owners.get(place)
    path = Path(os.path.realpath(place))
    return next(
        (owners[each] for each in (path, *path.parents) if each in owners), None
    )


def _restricts(camera: Camera) -> bool:
    return camera.keep != "pictures" or bool(camera.ignore)


def _plain(camera_id: str) -> Camera:
    # Bytes of a file's name that are not UTF-8 can be neither stored nor printed.
    camera_id = camera_id.encode(errors="replace").decode()
    try:
        return Camera(id=camera_id, source=GIVEN)
    except ValidationError as error:
        raise UsageError(f"the camera's {explain(error)}") from error

"""`keypoints predict`: from pictures and video to DeepLabCut's tables."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from roadsight.api.arguments import PathLike
from roadsight.drafts import replacing, write_whole
from roadsight.errors import InputError
from roadsight.files import (
    PICTURE_SUFFIXES,
    encode_jpeg,
    expanded,
    natural_order,
    read_picture,
)
from roadsight.inference import Runtime
from roadsight.keypoints.deeplabcut import write_predictions
from roadsight.keypoints.finder import KeypointFinder
from roadsight.keypoints.labels import LABEL_SUFFIXES, label_files, read_poses
from roadsight.keypoints.poses import LABELLED_FOLDER, picture_name
from roadsight.records import Array
from roadsight.report.keypoint_overlay import annotated
from roadsight.video.files import VIDEO_SUFFIXES, FileFootage, probe
from roadsight.video.frame import Frame, StillFrame
from roadsight.video.writer import VideoWriter

MIN_LIKELIHOOD = 0.5

Progress = Callable[[float, float | None, int | None], None]
"""Takes how much of one video or of the pictures is done, of how much, in how many
frames."""


@dataclass
class Predictions:
    files: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Of the inputs that could not be read, in whole or in part."""


def predict_keypoints(
    model: PathLike,
    sources: PathLike | Iterable[PathLike],
    out: PathLike,
    *,
    annotate: bool = False,
    min_likelihood: float = MIN_LIKELIHOOD,
    runtime: Runtime = "auto",
    progress: Progress = lambda *_: None,
) -> Predictions:
    """Writes DeepLabCut's tables into `out`: one for all pictures, and one for each
    video. A source is a picture, a video, a folder of those, or labels whose pictures
    are wanted. One that fails does not stop the others."""
    finder = KeypointFinder(model, runtime)
    run = _Run(finder, Path(out), min_likelihood if annotate else None, progress)
    given = sources if isinstance(sources, Iterable) else [sources]
    pictures: dict[str, Path] = {}
    for source in expanded([given] if isinstance(given, str) else map(str, given)):
        try:
            for name, path in _media(Path(source)):
                if path.suffix.lower() in PICTURE_SUFFIXES:
                    if pictures.get(name, path).resolve() != path.resolve():
                        raise InputError(f"{path}: another source has a {name} too")
                    pictures[name] = path
                else:
                    run.video(path)
        except InputError as error:
            run.result.problems.append(str(error))
    run.pictures(pictures)
    return run.result


def _media(source: Path) -> list[tuple[str, Path]]:
    paths = [source]
    if source.is_dir():
        files = sorted(source.glob("[!.]*"), key=natural_order)
        suffixes = PICTURE_SUFFIXES | VIDEO_SUFFIXES
        paths = [file for file in files if file.suffix.lower() in suffixes]
    is_project = source.is_dir() and (not paths or (source / LABELLED_FOLDER).is_dir())
    if is_project and not label_files(source):
        raise InputError(f"{source}: holds no pictures, videos or labels")
    if is_project or source.suffix.lower() in (*LABEL_SUFFIXES, ".yaml"):
        labels = read_poses(source)
        return list(zip(labels.names, labels.paths, strict=True))
    in_project = LABELLED_FOLDER in source.absolute().parts
    shown = (path.absolute() if in_project else path for path in paths)
    return [(picture_name(str(path)), path) for path in shown]


@dataclass
class _Run:
    finder: KeypointFinder
    out: Path
    min_likelihood: float | None
    """None where nothing is drawn."""
    progress: Progress
    result: Predictions = field(default_factory=Predictions)
    _stems: Counter[str] = field(default_factory=Counter)

    def pictures(self, pictures: dict[str, Path]) -> None:
        waiting: deque[str] = deque()

        def frames() -> Iterator[Frame]:
            for name, path in pictures.items():
                try:
                    frame = StillFrame(read_picture(path))
                except InputError as error:
                    self.result.problems.append(str(error))
                else:
                    waiting.append(name)
                    yield frame

        found = {}
        for frame, points in self.finder.each(frames()):
            found[name := waiting.popleft()] = points
            if self.min_likelihood is not None:
                path = pictures[name].resolve()
                stem = self._unique(f"{path.parent.name}_{path.stem}")
                drawn = annotated(frame, points, self.min_likelihood)
                write_whole(
                    self.out / "annotated" / f"{stem}.jpg", encode_jpeg(drawn, 92)
                )
            self.progress(len(found), len(pictures), len(found))
        if found:
            self._write("predictions", list(found), list(found.values()))
            if self.min_likelihood is not None:
                self.result.files.append(self.out / "annotated")

    def video(self, path: Path) -> None:
        def frames() -> Iterator[Frame]:
            for item in FileFootage((file,), None, (0.0,)).frames():
                if isinstance(item, Frame):
                    yield item
                else:
                    self.result.problems.append(item.message)

        try:
            file = probe(path)
        except InputError as error:
            self.result.problems.append(str(error))
            return
        stem = f"{self._unique(path.stem)}_roadsight"
        found, writer = [], None
        with ExitStack() as stack:
            for frame, points in self.finder.each(frames()):
                found.append(points)
                self.progress(frame.time_s, file.duration_s, len(found))
                if self.min_likelihood is None:
                    continue
                drawn = annotated(frame, points, self.min_likelihood)
                if writer is None:
                    self.result.files.append(self.out / f"{stem}.mp4")
                    draft = stack.enter_context(replacing(self.result.files[-1]))
                    height, width = drawn.shape[:2]
                    writer = stack.enter_context(VideoWriter(draft, width, height, 30))
                writer.write(drawn, frame.time_s)
        if found:
            self._write(stem, range(len(found)), found)

    def _unique(self, stem: str) -> str:
        while self._stems[stem.casefold()]:
            self._stems[stem.casefold()] += 1
            stem = f"{stem}-{self._stems[stem.casefold()]}"
        self._stems[stem.casefold()] = 1
        return stem

    def _write(self, stem: str, names: list[str] | range, points: list[Array]) -> None:
        for suffix in (".csv", ".h5"):
            self.result.files.append(self.out / f"{stem}{suffix}")
            with replacing(self.result.files[-1]) as draft:
                write_predictions(draft, self.finder.parts, names, np.array(points))

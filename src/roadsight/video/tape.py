"""Keeps a stream's frames in a file, since a stream cannot be read twice."""

import uuid
from pathlib import Path

from roadsight.video.files import FileFootage, probe
from roadsight.video.frame import Frame
from roadsight.video.writer import VideoWriter

MAX_SIDE_PX = 1280


class Tape:
    def __init__(self, folder: Path, fps: float) -> None:
        self._path = folder / f"{uuid.uuid4().hex}.mp4"
        self._fps = fps
        self._writer: VideoWriter | None = None

    def add(self, frame: Frame) -> None:
        picture = frame.fitted(MAX_SIDE_PX)
        if self._writer is None:
            height, width = picture.shape[:2]
            self._writer = VideoWriter(
                self._path, width, height, self._fps, preset="ultrafast"
            )
        self._writer.write(picture, frame.time_s)

    def finish(self) -> FileFootage | None:
        if self._writer is None:
            return None
        self._writer.close()
        return FileFootage((probe(self._path),), None, (0.0,))

"""Where the files of a store's folder go, and how they are replaced."""

import hashlib
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roadsight.errors import StoreError

_UNSAFE = re.compile(
    r'[<>:"/\\|?*]|^\.|^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)', re.IGNORECASE
)
_MAX_NAME_BYTES = 200


def mot_path(folder: Path, camera: str) -> Path:
    return folder / "mot" / f"{_file_name(camera)}.txt"


def video_path(folder: Path, camera: str) -> Path:
    return folder / "video" / f"{_file_name(camera)}.mp4"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from error


def _file_name(camera: str) -> str:
    """The id itself, where every system allows that as a file's name."""
    safe = _UNSAFE.sub("_", camera).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    if safe == camera:
        return camera
    return f"{safe}-{hashlib.sha256(camera.encode()).hexdigest()[:6]}"

"""Where the files of a store's folder go."""

import hashlib
import re
from pathlib import Path

_UNSAFE = re.compile(
    r'[<>:"/\\|?*]|^\.|^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|$)', re.IGNORECASE
)
_MAX_NAME_BYTES = 200


def mot_path(folder: Path, camera: str) -> Path:
    return folder / "mot" / f"{_file_name(camera)}.txt"


def video_path(folder: Path, camera: str) -> Path:
    return folder / "video" / f"{_file_name(camera)}.mp4"


def _file_name(camera: str) -> str:
    """The id itself, where every system allows that as a file's name."""
    safe = _UNSAFE.sub("_", camera).encode()[:_MAX_NAME_BYTES].decode(errors="ignore")
    if safe == camera:
        return camera
    return f"{safe}-{hashlib.sha256(camera.encode()).hexdigest()[:6]}"

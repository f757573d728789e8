"""Where a store keeps its JPEG files. Their names are the same in every place."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Protocol

from roadsight.errors import StoreError

PICTURES = "bestshots"


class Pictures(Protocol):
    """Failures are StoreErrors. Removing what is not there is none."""

    place: str

    def put(self, jpegs: Mapping[str, bytes]) -> None: ...

    def get(self, image: str) -> bytes: ...

    def remove(self, images: Collection[str]) -> None: ...

    def remove_under(self, prefix: str) -> None: ...


def prefix_of(recording_id: str, key: int) -> str:
    return f"{PICTURES}/{recording_id}-{key}"


def checked(image: str) -> str:
    parts = PurePosixPath(image).parts
    if parts[:1] != (PICTURES,) or ".." in parts or "\\" in image or "\0" in image:
        raise StoreError(f"{image}: no picture of this store")
    return image


class FolderPictures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.place = str(folder)

    def put(self, jpegs: Mapping[str, bytes]) -> None:
        for image, jpeg in jpegs.items():
            with self._file(image) as path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(jpeg)

    def get(self, image: str) -> bytes:
        with self._file(image) as path:
            if not path.resolve().is_relative_to((self._folder / PICTURES).resolve()):
                raise StoreError(f"{image}: no picture of this store")
            return path.read_bytes()

    def remove(self, images: Collection[str]) -> None:
        for image in images:
            with self._file(image) as path:
                path.unlink(missing_ok=True)

    def remove_under(self, prefix: str) -> None:
        with self._file(prefix) as path:
            shutil.rmtree(path, ignore_errors=True)

    @contextmanager
    def _file(self, image: str) -> Iterator[Path]:
        path = self._folder / checked(image)
        try:
            yield path
        except OSError as error:
            raise StoreError(f"{error.filename or path}: {error.strerror}") from error

"""Where a store keeps its JPEG files. Their names are the same in every place."""

import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from roadsight.errors import StoreError, StoreUnavailableError

PICTURES = "bestshots"
_NAME = re.compile(rf"{PICTURES}(/[\w-]+)*/[\w-]+(\.jpg)?", re.ASCII)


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
    """A picture has one spelling, by which the audit log knows its passage."""
    if not _NAME.fullmatch(image):
        raise StoreError(f"{image}: no picture of this store")
    return image


class FolderPictures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.place = str(folder)

    def put(self, jpegs: Mapping[str, bytes]) -> None:
        for image, jpeg in jpegs.items():
            # A full or missing disk is no fault of the passage: a service waits.
            with self._file(image, StoreUnavailableError) as path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(jpeg)

    def get(self, image: str) -> bytes:
        with self._file(image) as path:
            if not path.resolve().is_relative_to((self._folder / PICTURES).resolve()):
                raise StoreError(f"{image}: no picture of this store")
            return path.read_bytes()

    def remove(self, images: Collection[str]) -> None:
        for image in images:
            with self._file(image, StoreUnavailableError) as path:
                path.unlink(missing_ok=True)

    def remove_under(self, prefix: str) -> None:
        with (
            self._file(prefix, StoreUnavailableError) as path,
            suppress(FileNotFoundError),
        ):
            shutil.rmtree(path)

    @contextmanager
    def _file(
        self, image: str, failure: type[StoreError] = StoreError
    ) -> Iterator[Path]:
        path = self._folder / checked(image)
        try:
            yield path
        except OSError as error:
            raise failure(f"{error.filename or path}: {error.strerror}") from error

"""Writing files so that nobody reads half of one, whatever stops the writer."""

import hashlib
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from roadsight.errors import StoreError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write, which takes the place of `path` once it is whole."""
    draft = path.with_name(f"{_prefix(path)}{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror or error}") from error


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def discard_drafts(path: Path, idle_s: float | None = None) -> None:
    """Removes what killed writers of `path` left. With `idle_s`, a draft that was
    written to more recently than that is taken for a living writer's, and stays."""
    for draft in path.parent.glob(f"{_prefix(path)}*"):
        with suppress(OSError):
            if idle_s is None or time.time() - draft.stat().st_mtime > idle_s:
                draft.unlink()


def _prefix(path: Path) -> str:
    """A digest, since the name itself may be as long as a name can be."""
    return f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]}-"

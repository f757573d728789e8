"""Puts a simulation's files into a folder that may hold the user's own."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from roadsight.errors import UsageError

_DIGESTS_FILE = ".simulated.json"
_DRAFT_PREFIX = ".simulating-"


@contextmanager
def replacing(out: Path, paths: Sequence[Path]) -> Iterator[Path]:
    """Yields a draft folder, whose `paths` move to `out` in order if all goes well.

    The last of `paths` is the first to go and the last to come, so that it exists only
    while all the others are whole. A file is replaced only if an earlier simulation
    wrote it and nobody has changed it since.
    """
    with cannot_write_named(out):
        _refuse_users_files(out, paths)
        for path in paths:
            (out / path).parent.mkdir(parents=True, exist_ok=True)
        # A run that was killed could not remove its own.
        for abandoned in out.glob(f"{_DRAFT_PREFIX}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        for path in reversed(paths):
            (out / path).unlink(missing_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=_DRAFT_PREFIX, dir=out))
    try:
        for path in paths:
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
        yield draft
        _refuse_users_files(out, paths)
        digests = {path.as_posix(): _digest(draft / path) for path in paths}
        (draft / _DIGESTS_FILE).write_text(json.dumps(_digests(out) | digests))
        for path in (Path(_DIGESTS_FILE), *paths):
            (draft / path).replace(out / path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def cannot_write_named(out: Path) -> Iterator[None]:
    """Turns a failure of the file system into an error that names the folder."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"{out}: cannot write there: {error.strerror}") from error


def in_the_way(file: Path) -> UsageError:
    return UsageError(
        f"{file}: no simulation wrote this, or it has been changed; "
        "move it or choose another folder"
    )


def _refuse_users_files(out: Path, paths: Sequence[Path]) -> None:
    digests = _digests(out)
    for path in reversed(paths):
        file, written = out / path, digests.get(path.as_posix())
        if os.path.lexists(file) and not (
            written and file.is_file() and _digest(file) == written
        ):
            raise in_the_way(file)


def _digests(out: Path) -> dict[str, str]:
    """Of what earlier simulations wrote. A damaged list vouches for nothing."""
    try:
        digests = json.loads((out / _DIGESTS_FILE).read_bytes())
    except OSError, ValueError:
        return {}
    return digests if isinstance(digests, dict) else {}


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()

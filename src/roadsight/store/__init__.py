"""Where recordings and passages live: passages go in, and searches come out."""

from pathlib import Path

from roadsight.errors import UsageError
from roadsight.store.filters import Filters
from roadsight.store.folder import FolderStore
from roadsight.store.protocol import Changes, Correction, Match, RecordingWriter, Store

__all__ = [
    "Changes",
    "Correction",
    "Filters",
    "FolderStore",
    "Match",
    "RecordingWriter",
    "Store",
    "open_store",
]


def open_store(location: str | Path, *, create: bool = False) -> FolderStore:
    if "://" in str(location):
        scheme = str(location).partition("://")[0]
        raise UsageError(f"{scheme}://: this version keeps its store in a folder")
    return FolderStore(Path(location), create=create)

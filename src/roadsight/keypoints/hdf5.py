"""pandas' tables in HDF5, as DeepLabCut keeps them, with no need of pandas."""

import io
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import h5py
import numpy as np

from roadsight.errors import InputError
from roadsight.records import Array

SUFFIXES = (".h5", ".hdf5", ".hdf")
MAX_BYTES = 1_000_000_000
_KEY = "df_with_missing"

Labels = list[tuple[str, ...]]
"""Of rows or of columns, each with a word for every level."""


class Sheet(NamedTuple):
    rows: Labels
    columns: Labels
    values: Array


def read_hdf5(path: Path) -> Sheet:
    """The file's first table, in either of pandas' layouts, `fixed` or `table`."""
    try:
        with path.open("rb") as file, h5py.File(file) as content:
            group = next(iter(content.values()))
            sizes = (getattr(each, "nbytes", 0) for each in group.values())
            if sum(sizes) > MAX_BYTES:
                raise InputError(
                    f"{path}: holds over {MAX_BYTES // 10**6} MB, the limit"
                )
            sheet = _table(group) if "table" in group else _fixed(group)
            shape = (len(sheet.rows), len(sheet.columns))
            return sheet._replace(values=sheet.values.reshape(shape).astype(float))
    except OSError as error:
        reason = error.strerror if error.errno else "not an HDF5 file, or a damaged one"
        raise InputError(f"{path}: {reason}") from error
    except (
        *(AttributeError, EOFError, LookupError, StopIteration, TypeError, ValueError),
        pickle.UnpicklingError,
    ) as error:
        raise InputError(
            f"{path}: not a table of numbers as DeepLabCut saves it; try its CSV file"
        ) from error


def _fixed(group: Any) -> Sheet:
    blocks = [f"block{index}" for index in range(group.attrs["nblocks"])]
    columns = [each for name in blocks for each in _axis(group, f"{name}_items")]
    values = np.hstack([group[f"{name}_values"][()] for name in blocks])
    return Sheet(_axis(group, "axis1"), columns, values)


def _axis(group: Any, name: str) -> Labels:
    if name in group:
        return [(_word(each),) for each in group[name][()]]
    levels = (
        group[f"{name}_level{level}"][()][group[f"{name}_label{level}"][()]]
        for level in range(group.attrs[f"{name}_nlevels"])
    )
    return [tuple(map(_word, each)) for each in zip(*levels, strict=True)]


def _table(group: Any) -> Sheet:
    table = group["table"]
    blocks = [name for name in table.dtype.names if name != "index"]
    columns = [
        tuple(map(_word, each)) if isinstance(each, tuple) else (_word(each),)
        for name in blocks
        for each in _PlainData(io.BytesIO(table.attrs[f"{name}_kind"])).load()
    ]
    rows = table[()]
    values = np.hstack([rows[name] for name in blocks])
    return Sheet([(_word(each),) for each in rows["index"]], columns, values)


class _PlainData(pickle.Unpickler):
    """PyTables pickles the columns' names. This loads text, and runs nothing."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def _word(value: object) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def write_hdf5(
    path: Path,
    rows: Sequence[str] | range,
    columns: Labels,
    levels: Sequence[str],
    values: Array,
) -> None:
    """In the `fixed` layout, which `pandas.read_hdf` reads. `levels` names the levels
    of the columns."""
    with h5py.File(path, "w") as file:
        group = file.create_group(_KEY)

        def add(name: str, content: Array, /, **notes: str) -> None:
            attributes = group.create_dataset(name, data=content).attrs
            attributes.update({key: _note(note) for key, note in notes.items()})
            attributes["transposed"] = np.uint8(1)

        def encoded(words: Sequence[str]) -> Array:
            return np.array([each.encode(errors="replace") for each in words], bytes)

        notes = {"pandas_type": "frame", "pandas_version": "0.15.2"}
        notes |= {"encoding": "UTF-8", "axis1_variety": "regular"}
        group.attrs.update({"ndim": 2, "nblocks": 1})
        for axis in ("axis0", "block0_items"):
            notes[f"{axis}_variety"] = "multi"
            group.attrs[f"{axis}_nlevels"] = len(levels)
            for index, words in enumerate(zip(*columns, strict=True)):
                known, codes = np.unique(encoded(words), return_inverse=True)
                add(f"{axis}_level{index}", known, kind="string", name=levels[index])
                add(f"{axis}_label{index}", codes)
        if isinstance(rows, range):
            add("axis1", np.array(rows), kind="integer")
        else:
            add("axis1", encoded(rows), kind="string")
        add("block0_values", values)
        group.attrs.update({key: _note(note) for key, note in notes.items()})


def _note(text: str) -> Array:
    """Of a fixed length and marked as UTF-8, or PyTables would not read it as text."""
    return np.array(text.encode(), h5py.string_dtype(length=len(text.encode())))

"""Descriptors as 8-bit integers, beside the columns that filters test.

A segment is one record whose fields are whole columns, so that a file of it can be
mapped into memory. Texts are kept as checksums: it only proposes passages, and the
database then checks them.
"""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import simsimd

from roadsight.records import Array
from roadsight.store.filters import ATTRIBUTE_COLUMNS, Selection

_NAMED = ("vehicle_class", "axle_count", *ATTRIBUTE_COLUMNS.values())
_TIMES = ("first_seen_s", "last_seen_s", "first_epoch_s", "last_epoch_s")
COLUMNS = ("key", "recording", *_TIMES, *_NAMED)
_GATHERED_BELOW = 0.2
"""Where a smaller share passes, those rows are copied out before they are compared."""

Columns = Mapping[str, Array]


def columns_from(rows: Sequence[Any], vectors: Array, own: Sequence[Any]) -> Columns:
    """`rows` begin with COLUMNS; `own` has a passage, a name and a value in each."""
    given = dict(zip(COLUMNS, zip(*rows, strict=True), strict=False))
    columns = {name: np.array(given[name], np.int64) for name in ("key", "recording")}
    columns |= {name: np.array(given[name], float) for name in _TIMES}
    columns |= {name: _checksums(given[name]) for name in _NAMED}
    columns["scale"], columns["codes"] = _quantised(vectors)
    places = {key: index for index, key in enumerate(given["key"])}
    for key, name, value in own:
        if _own(name) not in columns:
            columns[_own(name)] = np.zeros(len(rows), np.uint32)
        columns[_own(name)][places[key]] = _checksum(value)
    return columns


def joined(parts: Sequence[Columns]) -> Array:
    """As one segment."""
    count = sum(len(part["key"]) for part in parts)
    kinds = {name: each for part in parts for name, each in part.items()}
    fields = [
        (name, each.dtype, (count, *each.shape[1:])) for name, each in kinds.items()
    ]
    segment = np.zeros((), np.dtype(fields, align=True))
    start = 0
    for part in parts:
        for name, each in part.items():
            segment[name][start : start + len(each)] = each
        start += len(part["key"])
    return segment


def columns_of(segment: Array) -> Columns:
    return {name: np.asarray(segment[name]) for name in segment.dtype.names or ()}


class Scan:
    """Compares one descriptor with segments. A search asks under several filters, for
    its matches and their rivals, so what was compared whole is not compared again."""

    def __init__(self, descriptor: Array) -> None:
        self.descriptor = descriptor.copy()
        self._scale, self._query = _quantised(descriptor[None])
        self._whole: dict[str, Array] = {}

    def scored(
        self, name: str, columns: Columns, selection: Selection
    ) -> tuple[Array, Array]:
        """The keys of the rows that pass, and their cosines to within about 0.005."""
        rows = _passing(columns, selection)
        keys, scales, codes = columns["key"], columns["scale"], columns["codes"]
        if name not in self._whole:
            if rows is not None and len(rows) < _GATHERED_BELOW * len(keys):
                return keys[rows], self._cosines(codes.take(rows, 0), scales[rows])
            self._whole[name] = self._cosines(codes, scales)
        cosines = self._whole[name]
        return (keys, cosines) if rows is None else (keys[rows], cosines[rows])

    def _cosines(self, codes: Array, scales: Array) -> Array:
        cosines = np.zeros((1, len(codes)), np.float32)
        if len(codes):
            simsimd.cdist(self._query, codes, "dot", out=cosines)
            cosines *= scales * self._scale
        return cosines.ravel()


def _passing(columns: Columns, selection: Selection) -> Array | None:
    """None where all do."""
    tests = [
        _of_recordings(columns[name], values)
        if name == "recording"
        else np.isin(columns[name], _checksums(values))
        for name, values in selection.among
    ]
    for name, values in selection.own:
        if _own(name) not in columns:
            return np.zeros(0, int)
        tests.append(np.isin(columns[_own(name)], _checksums(values)))
    tests += [columns[name] >= bound for name, bound in selection.at_least.items()]
    tests += [columns[name] <= bound for name, bound in selection.at_most.items()]
    if selection.hidden:
        tests.append(~_of_recordings(columns["recording"], selection.hidden))
    passing = np.all(tests, axis=0)
    return None if passing.all() else np.flatnonzero(passing)


def _of_recordings(column: Array, keys: Sequence[Any]) -> Array:
    """`np.isin` takes many times as long."""
    wanted = np.zeros(max(keys, default=0) + 2, bool)
    wanted[list(keys)] = True
    return wanted.take(column, mode="clip")


def _quantised(vectors: Array) -> tuple[Array, Array]:
    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9).astype(np.float32) / 127
    return scales, (vectors / scales[:, None]).round().astype(np.int8)


def _own(name: str) -> str:
    return f"own_{name.encode().hex()}"


@lru_cache(maxsize=10_000)
def _checksum(value: object) -> int:
    return zlib.crc32(ascii(value).encode())


def _checksums(values: Sequence[object]) -> Array:
    return np.fromiter(map(_checksum, values), np.uint32, len(values))

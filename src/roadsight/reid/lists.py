"""Lists of pictures, `identity,path` or `identity,path,group`, as people save them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from os import cpu_count
from pathlib import Path
from unicodedata import normalize

from roadsight.errors import InputError
from roadsight.files import PICTURE_SUFFIXES, read_picture, read_rows
from roadsight.records import Array

_HEADINGS = {
    "identity": r"(person|vehicle|player|object|track)?(identity|id|pid|label)"
    "|person|vehicle|player|class",
    "path": r"(image|img|picture|file|rel|relative)?(path|file|filename|fid)"
    "|image|img|picture|imagename",
    "group": r"(group|scene|match|site)(id|name)?|rid|gid",
}
_SAMPLED_ROWS = 50
_NAMED_ROWS = 5
_PAGE = 256

Row = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class PictureList:
    """Parallel columns, in the order of the file."""

    file: Path
    rows: Sequence[int]
    """As an editor or a spreadsheet numbers them."""
    identities: Sequence[str]
    paths: Sequence[str]
    """With forward slashes."""
    groups: Sequence[str] | None

    def __len__(self) -> int:
        return len(self.rows)

    def place(self, indices: Sequence[int]) -> str:
        """The file and the first few of these entries' rows, for a message."""
        named = ", ".join(str(self.rows[index]) for index in indices[:_NAMED_ROWS])
        more = len(indices) - _NAMED_ROWS
        rest = f" and {more} more" if more > 0 else ""
        return f"{self.file}, {'rows' if len(indices) > 1 else 'row'} {named}{rest}"

    def located(self, root: Path | None) -> list[Path]:
        """Paths start from `root`, or else from the list's folder. All must exist."""
        files = [(root or self.file.parent) / path for path in self.paths]
        if missing := [index for index, file in enumerate(files) if not file.is_file()]:
            hint = "; check --image_root" if len(missing) == len(files) else ""
            raise InputError(
                f"{self.place(missing)}: no such picture: {files[missing[0]]}{hint}"
            )
        return files

    def each_picture[Result](
        self, root: Path | None, use: Callable[[Array], Result]
    ) -> Iterator[Result]:
        """In order, on every core."""
        files = self.located(root)

        def used(index: int) -> Result:
            try:
                return use(read_picture(files[index]))
            except InputError as error:
                raise InputError(f"{self.place([index])}: {error}") from error

        with ThreadPoolExecutor(cpu_count()) as pool:
            for start in range(0, len(files), _PAGE):
                yield from pool.map(used, range(len(files))[start : start + _PAGE])


def read_list(file: Path) -> PictureList:
    """A header may name the columns, in any order. Titles above it are passed by."""
    columns, rows = _columns(read_rows(file))
    if not rows:
        raise InputError(f"{file}: the list is empty")
    named = columns is not None
    columns = columns or _by_position(rows)
    grouped = "group" in columns and any(
        _cell(cells, columns["group"]) for _, cells in rows
    )
    wanted = ["identity", "path", "group"][: 2 + grouped]
    values: dict[str, list[str]] = {role: [] for role in wanted}
    for number, cells in rows:
        if not named and any(cells[max(columns.values()) + 1 :]):
            raise InputError(
                f"{file}, row {number}: more than identity,path,group; "
                "name the columns in a header"
            )
        for role in wanted:
            if not (cell := _cell(cells, columns[role])):
                raise InputError(
                    f"{file}, row {number}: no {role}; expected {','.join(wanted)}"
                )
            values[role].append(cell if role == "path" else normalize("NFC", cell))
    return PictureList(
        file,
        [number for number, _ in rows],
        values["identity"],
        [posixpath.normpath(path.replace("\\", "/")) for path in values["path"]],
        values.get("group"),
    )


def _columns(rows: list[Row]) -> tuple[dict[str, int] | None, list[Row]]:
    """What the header says of the columns, if there is one, and the rows below it."""
    sample = rows[:_SAMPLED_ROWS]
    first = next((top for top, row in enumerate(sample) if _names_picture(row)), None)
    for top, (_, cells) in enumerate(sample[:first]):
        roles = [_role(cell) for cell in cells]
        if "identity" in roles and "path" in roles:
            columns = {role: roles.index(role) for role in _HEADINGS if role in roles}
            if roles[:2] == ["identity", "path"] and sum(map(bool, cells)) <= 3:
                columns["group"] = 2
            return columns, [row for row in rows[top + 1 :] if row[1] != cells]
    return None, rows[first:]


def _by_position(rows: list[Row]) -> dict[str, int]:
    """Empty columns on the left do not count."""
    left = min(next(at for at, cell in enumerate(cells) if cell) for _, cells in rows)
    identity, path = left, left + 1
    cells = rows[0][1]
    if _is_picture(_cell(cells, identity)) and not _is_picture(_cell(cells, path)):
        identity, path = path, identity
    return {"identity": identity, "path": path, "group": left + 2}


def _role(heading: str) -> str | None:
    word = re.sub(r"[\W_]", "", heading.casefold())
    roles = (role for role, names in _HEADINGS.items() if re.fullmatch(names, word))
    return next(roles, None)


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _names_picture(row: Row) -> bool:
    return any(map(_is_picture, row[1]))


def _is_picture(cell: str) -> bool:
    return posixpath.splitext(cell)[1].lower() in PICTURE_SUFFIXES

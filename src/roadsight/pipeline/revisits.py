"""Decides what becomes of footage that the store has, in whole or in part."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from roadsight.errors import StoreError
from roadsight.passages import Part, Recording
from roadsight.video.files import FileFootage
from roadsight.video.footage import Footage
from roadsight.video.stills import StillFootage


@dataclass(frozen=True, slots=True)
class Step:
    footage: Footage
    stored: Recording | None = None
    """Where it is stored already, as it would be now: nothing is left to do."""
    replaces: tuple[Recording, ...] = ()


def steps_for(
    recordings: Sequence[Footage],
    stored: Sequence[Recording],
    settings: Mapping[str, Any],
    force: bool,
) -> list[Step]:
    """`recordings` are all that one camera was given, and `stored` all that it has.

    An earlier analysis is replaced only if every file of it was given again, so that a
    recorder's rolling folder loses nothing; or with `force`.
    """
    given = _Parts(part for footage in recordings for part in footage.parts)
    holders: dict[Part, Recording] = {
        part: recording for recording in stored for part in recording.parts
    }
    held = _Parts(holders)
    steps = []
    replaced: set[str] = set()
    for footage in recordings:
        earlier = [held.find(part) for part in footage.parts]
        related = {holders[part].id: holders[part] for part in earlier if part}
        current = [
            part is not None
            and part.digest == new.digest
            and _stands(holders[part], footage, settings)
            for part, new in zip(earlier, footage.parts, strict=True)
        ]
        lost = [
            part
            for recording in related.values()
            for part in recording.parts
            if (again := given.find(part)) is None or again.size < part.size
        ]
        if related and all(current) and not force:
            steps.append(Step(footage, stored=next(iter(related.values()))))
        elif force or not lost:
            fresh = tuple(each for each in related.values() if each.id not in replaced)
            steps.append(Step(footage, replaces=fresh))
            replaced.update(related)
        elif isinstance(footage, FileFootage | StillFootage) and all(
            part is None or same for part, same in zip(earlier, current, strict=True)
        ):
            steps += _new_stretches(footage, current)
        else:
            raise StoreError(
                f"{footage.parts[0].name}: analysing it again would drop the stored "
                f"passages of {lost[0].name}, which was not given whole; "
                "give that too, or --replace"
            )
    return steps


def _stands(stored: Recording, footage: Footage, settings: Mapping[str, Any]) -> bool:
    same_beginning = stored.parts[0].digest == footage.parts[0].digest
    return (
        stored.complete
        and stored.settings == settings
        and (stored.start is None) == (footage.start is None)
        and (stored.start == footage.start or not same_beginning)
    )


def _new_stretches(
    footage: FileFootage | StillFootage, current: Sequence[bool]
) -> Iterable[Step]:
    for is_stored, run in groupby(range(len(current)), current.__getitem__):
        if not is_stored:
            indices = list(run)
            yield Step(footage.cut(indices[0], indices[-1] + 1))


class _Parts:
    """Finds a copy of a file, or the same file before or after a recorder wrote on."""

    def __init__(self, parts: Iterable[Part]) -> None:
        self._known: dict[object, Part] = {}
        for part in parts:
            self._known[part.digest] = self._known[part.name, part.head] = part

    def find(self, part: Part) -> Part | None:
        return self._known.get(part.digest) or self._known.get((part.name, part.head))

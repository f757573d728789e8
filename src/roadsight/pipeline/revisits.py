"""Decides what becomes of footage that the store has, in whole or in part."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from roadsight.errors import StoreError
from roadsight.passages import Part, Recording
from roadsight.pipeline.site import Camera
from roadsight.video.files import FileFootage
from roadsight.video.footage import Footage
from roadsight.video.stills import StillFootage

_SAME_TIME_S = 2.5
"""A file is placed by its neighbours too, so it shifts as they come and go."""
_SPLIT = "it was stored together with footage that has changed"
_NEW, _GROWN = "there is more footage", "a file has grown"


@dataclass(frozen=True, slots=True)
class Step:
    footage: Footage
    stored: Recording | None = None
    """Where it is stored already, as it would be now: nothing is left to do."""
    replaces: tuple[Recording, ...] = ()
    reason: str = ""


@dataclass(frozen=True, slots=True)
class _Held:
    part: Part
    recording: Recording


def steps_for(
    recordings: Sequence[Footage],
    stored: Sequence[Recording],
    settings: Mapping[str, Any] | None,
    force: bool,
) -> list[Step]:
    """`recordings` are all that one camera was given, and `stored` all that it has.

    An earlier analysis is replaced only if every file of it was given again, so that a
    recorder's rolling folder loses nothing, and if nobody corrected it; or by `force`.
    With no `settings`, those of an earlier analysis are no reason to do it again.
    """
    held = _Holdings(stored)
    given: dict[object, int] = {}
    for part in (part for footage in recordings for part in footage.parts):
        given |= dict.fromkeys(_keys(part), part.size)
    steps: list[Step] = []
    for footage in recordings:
        earlier = [held.find(part) for part in footage.parts]
        related = {each.recording.id: each.recording for one in earlier for each in one}
        changes = [
            _change(part, footage, found, settings)
            for part, found in zip(footage.parts, earlier, strict=True)
        ]
        obstacle = _obstacle(related.values(), given)
        if related and not any(changes) and not force:
            holders = tuple(related.values())
            steps.append(Step(footage, holders[0], holders, _SPLIT))
        elif force or not obstacle:
            reason = next(filter(None, changes), "that was asked for")
            steps.append(Step(footage, None, tuple(related.values()), reason))
        elif isinstance(footage, FileFootage | StillFootage) and {*changes} <= {
            None,
            _NEW,
            _GROWN,
        }:
            steps += _new_stretches(footage, changes, earlier)
        else:
            raise StoreError(
                f"{footage.parts[0].name}: analysing it again would {obstacle}; "
                "--replace accepts that"
            )
    return list(_without_conflicts(steps))


def _without_conflicts(steps: Sequence[Step]) -> Iterator[Step]:
    """All the footage of a replaced recording is redone; the first step replaces it."""
    doomed = {each.id for step in steps if not step.stored for each in step.replaces}
    replaced: set[str] = set()
    for step in steps:
        if step.stored and doomed.isdisjoint(each.id for each in step.replaces):
            yield Step(step.footage, step.stored)
            continue
        fresh = tuple(each for each in step.replaces if each.id not in replaced)
        replaced.update(each.id for each in fresh)
        yield Step(step.footage, None, fresh, step.reason)


def earlier_timing(
    recordings: Sequence[Footage], camera: Camera, stored: Sequence[Recording]
) -> dict[str, str]:
    """Footage that was dated by an option keeps its dates when none is given."""
    if camera.start or camera.time_from_name or not recordings:
        return {}
    own = [each for each in stored if each.camera == camera.id]
    for found in _Holdings(own).find(recordings[0].parts[0]):
        if (
            "start" not in found.recording.timing
            or found.part == found.recording.parts[0]
        ):
            return found.recording.timing
    return {}


def other_holders(
    recordings: Sequence[Footage], stored: Sequence[Recording]
) -> set[str]:
    """The cameras under which these very files are stored."""
    files = {(part.path, part.digest) for each in recordings for part in each.parts}
    return {
        each.camera
        for each in stored
        for part in each.parts
        if (part.path, part.digest) in files
    }


def _change(
    part: Part,
    footage: Footage,
    earlier: Sequence[_Held],
    settings: Mapping[str, Any] | None,
) -> str | None:
    """Why the file must be analysed, if it must."""
    if not earlier:
        return _NEW
    held = max(
        earlier, key=lambda each: (each.part.digest == part.digest, each.part.size)
    )
    recording = held.recording
    if settings is not None and recording.settings != settings:
        return "its models or settings have changed"
    if not recording.complete:
        return "it was not finished"
    if footage.start and recording.given_start:
        moved_s = (footage.start - recording.given_start).total_seconds()
        moved_s += part.start_s - held.part.start_s
        alike = footage.parts == recording.parts
        if abs(moved_s) > (1e-3 if alike else _SAME_TIME_S):
            return "its times have changed"
    elif footage.start or recording.given_start:
        return "its times have changed"
    if held.part.digest == part.digest:
        return None
    is_last = held.part == recording.parts[-1] and part.size >= held.part.size
    return _GROWN if is_last else "a file has changed"


def _obstacle(
    recordings: Iterable[Recording], given: Mapping[object, int]
) -> str | None:
    """What replacing them would lose. `given` has the size of each file at hand."""
    for recording in recordings:
        if recording.corrected:
            return "lose the corrections made to it"
        if recording.held:
            return "lose the holds on its passages"
        for part in recording.parts:
            if max(given.get(key, -1) for key in _keys(part)) < part.size:
                return f"drop the passages of {part.name}, which was not given whole"
    return None


def _new_stretches(
    footage: FileFootage | StillFootage,
    changes: Sequence[str | None],
    earlier: Sequence[Sequence[_Held]],
) -> Iterator[Step]:
    """Each run of new files; a grown file begins one, from where it was left."""
    runs = accumulate(change != _NEW for change in changes)
    for _, run in groupby(enumerate(runs), lambda each: each[1]):
        indices = [index for index, _ in run if changes[index]]
        if not indices:
            continue
        stretch = footage.cut(indices[0], indices[-1] + 1)
        if changes[indices[0]] == _GROWN and isinstance(stretch, FileFootage):
            done_s = max(
                each.recording.analysed_to_s - each.part.start_s
                for each in earlier[indices[0]]
            )
            stretch = stretch.after(done_s)
        yield Step(stretch)


def _keys(part: Part) -> tuple[object, object]:
    """A copy shares the first, and the same file once it has grown the second."""
    return part.digest, (part.name, part.head)


class _Holdings:
    def __init__(self, recordings: Iterable[Recording]) -> None:
        self._known: dict[object, list[_Held]] = defaultdict(list)
        for recording in recordings:
            for part in recording.parts:
                for key in _keys(part):
                    self._known[key].append(_Held(part, recording))

    def find(self, part: Part) -> list[_Held]:
        return [each for key in _keys(part) for each in self._known.get(key, ())]

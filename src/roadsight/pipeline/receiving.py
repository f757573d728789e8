"""Stores an analysis that arrives in updates, which may come again or come late."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from roadsight.passages import Passage, Recording
from roadsight.store import Filters, Store
from roadsight.traffic.coverage import covered
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.measuring import Measurer


@dataclass(frozen=True, slots=True)
class Update:
    recording: Recording
    """With its coverage so far."""
    run: int
    """One analysis of it. A later one has a higher number."""
    replaces: tuple[str, ...] = ()
    passages: Sequence[Passage] = ()
    still: bytes | None = None
    last: bool = False


def receive(store: Store, update: Update) -> Iterable[Passage]:
    """Returns the passages that it has made visible, as stored. It does so again for a
    repeated update, unless they have been revised or erased since."""
    recording, passages = update.recording, update.passages
    writer = store.resume(recording, update.replaces, update.run)
    if writer is None:
        return []
    if writer.drawing != recording.drawing:
        recording, passages = _redrawn(update, Drawing.model_validate(writer.drawing))
    writer.save(recording, passages, update.still)
    if update.last and update.replaces:
        stored = store.recordings(recording.camera)
        earlier = [each for each in stored if each.id in update.replaces]
        if not (writer.shown or displaces(recording, earlier)):
            writer.discard()
            return []
        writer.commit()
        return store.passages(Filters(recordings=[recording.id]))
    return [
        stored
        for passage in (passages if writer.shown else ())
        for stored in store.passages_by_id(passage.id, 1)
        if stored.revision == passage.revision
    ]


def displaces(recording: Recording, earlier: Iterable[Recording]) -> bool:
    """An analysis that was cut short takes the place of none that came further."""
    return recording.complete or not any(
        each.complete or each.duration_s > recording.duration_s for each in earlier
    )


def _redrawn(update: Update, drawing: Drawing) -> tuple[Recording, Sequence[Passage]]:
    """The store was recounted while this was on its way."""
    recording, measure = update.recording, Measurer(drawing)
    coverage = covered(recording.gaps, recording.duration_s, drawing.needs_aim)
    return replace(recording, coverage=coverage), [
        replace(each, measures=measure([each.path], [each.final], recording.gaps)[0])
        if each.moved
        else each
        for each in update.passages
    ]

"""Tunes the descriptor on a store's tracks, and judges it on those set aside."""

from pathlib import Path

from roadsight.detection.detector import ModelSettings
from roadsight.errors import StoreError
from roadsight.inference.hub import model_file
from roadsight.reid.experiment import SETTINGS_FILE
from roadsight.store import FolderStore
from roadsight.training.adapt.verdict import Verdict
from roadsight.training.reid.starting import train_descriptor
from roadsight.training.reid.tracks import held_score, set_aside, usable_tracks

MIN_HELD_TRACKS = 15
"""Among fewer, nearly any descriptor finds each again."""


def adapted_descriptor(
    store: FolderStore, settings: ModelSettings, steps: int, folder: Path, target: Path
) -> Verdict:
    tracks, held = set_aside(usable_tracks(store.passages()))
    if len(held) < MIN_HELD_TRACKS:
        moving = len(tracks) + len(held)
        return Verdict("descriptor", f"not tried: {moving} moving vehicles are too few")
    resume = (folder / SETTINGS_FILE).exists()
    try:
        candidate = train_descriptor(
            folder, resume, store=str(store.folder), train_iterations=steps
        )
    except StoreError as error:
        return Verdict("descriptor", f"not tried: {error}")
    current = model_file(settings.descriptor or settings.crop_net, "crops.onnx")
    before, after = (
        round(100 * (1 - held_score(store, held, path)), 1)
        for path in (current, candidate)
    )
    measure = f"100 less the mAP of finding {len(held)} tracks again"
    return Verdict("descriptor", measure, before, after).decided(candidate, target)

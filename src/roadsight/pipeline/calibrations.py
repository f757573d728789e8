"""Finds the calibration of a descriptor model: the user's own, or else the bundled."""

import os
from pathlib import Path
from urllib.parse import quote

from pydantic import ValidationError

from roadsight.errors import ModelError
from roadsight.files import explain, read_text
from roadsight.inference import bundled
from roadsight.reid.calibration import Calibration

BUNDLED = bundled("calibration.json")


def own_file(model: str) -> Path:
    folder = os.environ.get("ROADSIGHT_CALIBRATIONS") or "~/.roadsight/calibrations"
    return Path(os.path.expanduser(folder), f"{quote(model, safe='')}.json")  # noqa: PTH111


def calibration_of(model: str) -> Calibration | None:
    for path in (own_file(model), BUNDLED):
        if os.path.isfile(path) and (found := _read(path)).model == model:  # noqa: PTH113
            return found
    return None


def _read(path: Path) -> Calibration:
    try:
        return Calibration.model_validate_json(read_text(path))
    except ValidationError as error:
        raise ModelError(
            f"{path}: {explain(error)}; `reid calibrate` writes it anew"
        ) from error

"""What became of one model."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

LEAST_GAIN = 0.05
"""A model must have this share fewer errors: less than that may be chance."""


@dataclass(frozen=True, slots=True)
class Verdict:
    model: str
    """Its key under `models:` in site.yaml."""
    measure: str
    """What its errors are, or why it was not tried."""
    before: float | None = None
    after: float | None = None
    file: Path | None = None
    """None where the old model stays."""

    def decided(self, candidate: Path, target: Path) -> Self:
        """Copies the candidate to `target`, if it is the better."""
        assert self.before is not None and self.after is not None
        if self.after >= (1 - LEAST_GAIN) * self.before:
            return self
        for suffix in (".onnx", ".safetensors"):
            shutil.copyfile(candidate.with_suffix(suffix), target.with_suffix(suffix))
        return replace(self, file=target)

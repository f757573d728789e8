"""Wheels for vehicles whose sets label none. They are model-labelled: by the bundled
net where it is sure of two axles, and else by OWL-ViT, which is fifty times slower."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from roadsight import boxes
from roadsight.axles import AxleSettings, WheelNet, evidence_of
from roadsight.detection.suppression import suppress
from roadsight.errors import ModelError
from roadsight.files import decode_jpeg
from roadsight.inference import bundled, load_model
from roadsight.records import Array, Detections
from roadsight.training.wheels.examples import OWN, UNSURE, Example

TEACHER = "google/owlvit-base-patch32"
_WORDS = ("a wheel", "a tire")
_SIDE_PX = 448
_MEAN, _SPREAD = 115, 69
_SURE, _POSSIBLE = 0.13, 0.04
_TIGHTER = 0.92
"""Its boxes leave a margin round the tyre."""
_EASY = AxleSettings(min_confidence=0.6)
_MARGIN = 0.05
_HARD_ASPECT = 1.97
"""OWL-ViT's time goes to the vehicles that are most side-on."""
_MIN_WHEELBASE = 0.3
"""As a share of the vehicle's length."""


class Teacher:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._net = WheelNet(load_model(bundled("wheels.onnx")))

    def labelled(self, examples: Sequence[Example], two_axles: bool) -> list[Example]:
        """Those of `examples` in which it finds a believable row of wheels."""
        easy = [self._easy(example, two_axles) for example in examples]
        hard = [
            each
            for each, done in zip(examples, easy, strict=True)
            if not done and each.aspect >= _HARD_ASPECT
        ]
        return [each for each in easy if each] + self._hard(hard, two_axles)

    def _easy(self, example: Example, two_axles: bool) -> Example | None:
        if not two_axles:
            return None
        picture, vehicle = decode_jpeg(example.jpeg), example.vehicle
        sides = vehicle[2:] - vehicle[:2]
        region = vehicle + _MARGIN * np.concatenate([-sides, sides])
        region = boxes.clipped(region, *picture.shape[1::-1]).astype(int)
        left, top, right, bottom = region
        evidence = evidence_of(self._net(picture[top:bottom, left:right]), _EASY)
        if evidence.axles.count != 2:
            return None
        own = np.array([each.xyxy for each in evidence.wheels if not each.rejected])
        own = own * np.tile(region[2:] - region[:2], 2) + np.tile(region[:2], 2)
        if np.ptp(boxes.centres(own)[:, 0]) < _MIN_WHEELBASE * sides[0]:
            return None
        kinds, visible = np.full(2, OWN), np.ones(2)
        return replace(example, wheels=own, kinds=kinds, visible=visible, complete=True)

    def _hard(self, examples: Sequence[Example], two_axles: bool) -> list[Example]:
        found = [
            each
            for start in range(0, len(examples), 2)
            for each in self._wheels(examples[start : start + 2])
        ]
        taught = (
            _with_wheels(example, wheels, two_axles)
            for example, wheels in zip(examples, found, strict=True)
        )
        return [example for example in taught if example]

    def _wheels(self, pair: Sequence[Example]) -> list[Detections]:
        """The teacher takes squares, so two long vehicles share one."""
        half = _SIDE_PX // 2
        sheet = np.full((_SIDE_PX, _SIDE_PX, 3), _MEAN, np.uint8)
        placings = []
        for row, example in enumerate(pair):
            sides = example.vehicle[2:] - example.vehicle[:2]
            scale = min((_SIDE_PX, half) / (1.12 * sides))
            shift = (half, half / 2) - boxes.centres(example.vehicle) * scale
            matrix = np.column_stack([scale * np.eye(2), shift])
            sheet[row * half : (row + 1) * half] = cv2.warpAffine(
                decode_jpeg(example.jpeg), matrix, (_SIDE_PX, half)
            )
            placings.append((scale, np.tile(shift + np.array([0, row * half]), 2)))
        rows = self._cached(sheet)
        halves = (boxes.centres(rows[:, :4])[:, 1] // half).astype(int)
        found = Detections(rows[:, :4], rows[:, 4], halves)
        return [
            suppress(replace(mine, xyxy=(mine.xyxy - shift) / scale), 0.3)
            for row, (scale, shift) in enumerate(placings)
            for mine in [found[halves == row]]
        ]

    def _cached(self, sheet: Array) -> Array:
        """(N, 5) xyxy and score."""
        file = self._cache / f"{hashlib.sha256(sheet.tobytes()).hexdigest()[:24]}.npy"
        if not file.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            np.save(self._cache / "unfinished.npy", self._run(sheet))
            (self._cache / "unfinished.npy").replace(file)
        rows: Array = np.load(file)
        return rows

    @torch.inference_mode()
    def _run(self, sheet: Array) -> Array:
        model, queries = self._loaded
        rgb = torch.from_numpy(sheet)[None].flip(3).permute(0, 3, 1, 2).float()
        levels = (rgb - _MEAN) / _SPREAD
        grid = model.image_embedder(levels, interpolate_pos_encoding=True)[0]
        cells = grid.flatten(1, 2)
        scores = model.class_predictor(cells, queries)[0][0].sigmoid().amax(1)
        centred = model.box_predictor(cells, grid, interpolate_pos_encoding=True)[0]
        xyxy = boxes.from_centres(centred.numpy() * _SIDE_PX)
        rows: Array = np.column_stack([xyxy, scores.numpy()])
        return rows[rows[:, 4] >= _POSSIBLE]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        from transformers import AutoTokenizer, OwlViTForObjectDetection

        try:
            model = OwlViTForObjectDetection.from_pretrained(TEACHER)
            tokeniser = AutoTokenizer.from_pretrained(TEACHER)
        except OSError as error:
            reason = str(error).strip().splitlines()[0]
            raise ModelError(f"{TEACHER}: cannot be loaded ({reason})") from error
        words = tokeniser(list(_WORDS), padding=True, return_tensors="pt")
        pooled = model.owlvit.text_model(**words).pooler_output
        return model, model.owlvit.text_projection(pooled)[None]


def _with_wheels(
    example: Example, found: Detections, two_axles: bool
) -> Example | None:
    vehicle = example.vehicle
    length, height = vehicle[2:] - vehicle[:2]
    found = found[boxes.areas(found.xyxy) < 0.3 * length * height]
    # The teacher boxes a hubcap as well as its tyre.
    inside = boxes.covered_share(found.xyxy, found.xyxy) > 0.7
    found = found[~np.tril(inside | inside.T, -1).any(axis=1)]
    widths, heights = (found.xyxy[:, 2:] - found.xyxy[:, :2]).T
    own = (
        (found.scores >= _SURE)
        & (boxes.covered_share(found.xyxy, vehicle[None])[:, 0] > 0.75)
        & (found.xyxy[:, 3] > vehicle[1] + 0.6 * height)
        & (widths > 0.42 * heights)
        & (widths < 1.3 * heights)
    )
    # Only the lower part of a far-side wheel shows.
    own &= heights > 0.62 * heights[own].max(initial=0)
    across = boxes.centres(found.xyxy[own])[:, 0]
    if own.sum() < 2 or (two_axles and own.sum() > 2):
        return None
    if np.ptp(across) < _MIN_WHEELBASE * length:
        return None
    # It boxes one wheel twice, or the tyres of a twin apart.
    if np.triu(boxes.covered_share(found.xyxy[own], found.xyxy[own]), 1).max() > 0.25:
        return None
    # Where both axles are found, nothing else on the vehicle is a near-side wheel.
    apart = boxes.covered_share(found.xyxy, vehicle[None])[:, 0] < 0.5
    kept = own | apart | ((widths < 1.3 * heights) & (not two_axles))
    sides = _TIGHTER * np.column_stack([widths, heights])
    return replace(
        example,
        wheels=boxes.from_centres(np.hstack([boxes.centres(found.xyxy), sides]))[kept],
        kinds=np.where(own, OWN, UNSURE)[kept],
        visible=np.ones(kept.sum()),
        complete=two_axles,
    )

"""SigLIP's embeddings of pictures and words, each computed once and kept on disk."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch

from roadsight.errors import ModelError
from roadsight.records import Array
from roadsight.training.loop import best_device, quick_precision

log = logging.getLogger(__name__)

_BATCH = 64


class Siglip:
    def __init__(self, name: str, cache: Path, side_px: int) -> None:
        self._name = name
        self._side_px = side_px
        self._cache = cache

    def embed_pictures(self, pictures: Sequence[Array]) -> Array:
        """(N, D) unit vectors."""

        def embed(rows: Sequence[int]) -> Any:
            squares = [
                cv2.resize(
                    pictures[row], (self._side_px,) * 2, interpolation=cv2.INTER_CUBIC
                )
                for row in rows
            ]
            bgr = torch.from_numpy(np.stack(squares)).to(best_device())
            levels = bgr.flip(3).permute(0, 3, 1, 2) / 127.5 - 1
            return self._loaded[0].vision_model(levels, interpolate_pos_encoding=True)

        return self._cached(
            (b"%d" % self._side_px + each.tobytes() for each in pictures), embed
        )

    def embed_texts(self, texts: Sequence[str]) -> Array:
        """(N, D) unit vectors."""

        def embed(rows: Sequence[int]) -> Any:
            model, tokeniser = self._loaded
            tokens = tokeniser(
                [texts[row] for row in rows], padding="max_length", return_tensors="pt"
            )
            return model.text_model(tokens.input_ids.to(best_device()))

        return self._cached([text.encode() for text in texts], embed)

    def _cached(
        self, contents: Iterable[bytes], embed: Callable[[Sequence[int]], Any]
    ) -> Array:
        self._cache.mkdir(parents=True, exist_ok=True)
        names = (hashlib.sha256(self._name.encode() + each) for each in contents)
        files = [self._cache / f"{name.hexdigest()[:24]}.npy" for name in names]
        missing = [row for row, file in enumerate(files) if not file.exists()]
        if len(missing) > _BATCH:
            log.info("The teacher has %d of %d to embed", len(missing), len(files))
        for start in range(0, len(missing), _BATCH):
            rows = missing[start : start + _BATCH]
            with torch.inference_mode(), quick_precision(best_device()):
                vectors = embed(rows).pooler_output.half().cpu().numpy()
            for row, vector in zip(rows, vectors, strict=True):
                unfinished = self._cache / "unfinished.npy"
                np.save(unfinished, vector)
                unfinished.replace(files[row])
        stacked = np.array([np.load(file) for file in files], np.float32)
        units: Array = stacked / np.linalg.norm(stacked, axis=1, keepdims=True)
        return units

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        try:
            from transformers import AutoTokenizer, SiglipModel

            model = SiglipModel.from_pretrained(self._name)
            return model.to(best_device()).eval(), AutoTokenizer.from_pretrained(
                self._name
            )
        except ImportError as error:
            raise ModelError(
                "the teacher needs transformers and sentencepiece: in a clone, "
                'pip install ".[training]"'
            ) from error
        except OSError as error:
            reason = str(error).strip().splitlines()[0]
            raise ModelError(f"{self._name}: cannot be loaded ({reason})") from error

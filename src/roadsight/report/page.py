"""report.html: one file that needs nothing but the store's pictures beside it."""

import base64
from collections import deque
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from roadsight.events import KINDS, series_of
from roadsight.passages import Passage, by_camera
from roadsight.records import VEHICLE_CLASSES, Attribute
from roadsight.report.output import replacing
from roadsight.report.palette import CLASS_COLOURS
from roadsight.report.summary import CameraSummary, outline
from roadsight.store import Store

MOST_IN_GALLERY = 50_000
"""The latest ones. Totals and charts cover every passage."""


class Report:
    """Takes passages in order of time, in bounded memory."""

    def __init__(self, store: Store) -> None:
        self._cameras = {
            name: CameraSummary(each, store.events(name, KINDS, speeds=True))
            for name, each in by_camera(store.recordings()).items()
        }
        self._numbers = {name: number for number, name in enumerate(self._cameras)}
        self._gallery: deque[dict[str, Any]] = deque(maxlen=MOST_IN_GALLERY)
        self._models: dict[str, int] = {}
        self._count = 0

    def add(self, passage: Passage) -> None:
        # Another process may have begun a camera since the recordings were read.
        if (camera := self._cameras.get(passage.camera)) is not None:
            self._count += 1
            camera.add(passage)
            self._gallery.append(self._entry(passage, camera))

    def write(self, path: Path) -> None:
        templates = files(__package__) / "templates"
        page, style, *scripts = (
            (templates / name).read_text(encoding="utf-8")
            for name in (
                "report.html",
                "report.css",
                "common.js",
                "cameras.js",
                "gallery.js",
            )
        )
        environment = jinja2.Environment(autoescape=True)
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        content = {
            "classes": VEHICLE_CLASSES,
            "colours": [CLASS_COLOURS[name] for name in VEHICLE_CLASSES],
            "cameras": [camera.as_json() for camera in self._cameras.values()],
            "count": self._count,
            "passages": list(self._gallery),
        }
        html = environment.from_string(page).render(
            content=content, style=style, script="".join(scripts)
        )
        with replacing(path) as draft:
            draft.write_text(html, encoding="utf-8")

    def _entry(self, passage: Passage, camera: CameraSummary) -> dict[str, Any]:
        start, turn = passage.recording_start, passage.measures.turn
        body_type, colour = (
            passage.attributes.get(name, Attribute())
            for name in ("body_type", "colour")
        )
        entry = {
            "id": passage.id,
            "camera": self._numbers[passage.camera],
            "time": camera.clock(start, passage.first_seen_s),
            "stay": round(passage.last_seen_s - passage.first_seen_s, 1),
            "kind": VEHICLE_CLASSES.index(passage.vehicle_class),
            "moved": int(passage.moved),
            "body": [body_type.value, body_type.confidence],
            "colour": [colour.value, colour.confidence],
            "crossed": [
                [each.line, each.direction, camera.clock(start, each.time_s)]
                for each in passage.crossings
            ],
            "speed": passage.measures.speed_kmh,
            "turn": turn and series_of(turn).label,
            "corrected": int(passage.corrected),
            "shots": [[shot.image, shot.quality] for shot in passage.bestshots],
            "path": outline(passage),
        }
        if passage.descriptor is not None and passage.descriptor_model:
            # The page finds a passage's matches when it is opened, not all with all.
            scaled = passage.descriptor * (127 / np.abs(passage.descriptor).max())
            entry["look"] = base64.b64encode(scaled.round().astype(np.int8)).decode()
            entry["model"] = self._models.setdefault(
                passage.descriptor_model, len(self._models)
            )
        return entry

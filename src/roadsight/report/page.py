"""report.html: one file that needs nothing but the store's pictures beside it."""

import base64
from collections import deque
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from roadsight.drafts import replacing
from roadsight.events import KINDS, series_of
from roadsight.passages import ATTRIBUTE_NAMES, Axles, Bestshot, Passage, by_camera
from roadsight.records import VEHICLE_CLASSES, Attribute
from roadsight.report.evidence import LINE_COLOUR, wheel_colour
from roadsight.report.journeys import for_page
from roadsight.report.palette import CLASS_COLOURS
from roadsight.report.summary import CameraSummary, outline
from roadsight.report.wording import axles_in_words, change_in_words, wheel_in_words
from roadsight.store import Store

MOST_IN_GALLERY = 50_000
"""The latest ones. Totals and charts cover every passage."""


class Report:
    """Takes passages in order of time, in bounded memory."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._cameras = {
            name: CameraSummary(each, store.events(name, KINDS, speeds=True))
            for name, each in by_camera(store.recordings()).items()
        }
        self._numbers = {name: number for number, name in enumerate(self._cameras)}
        self._gallery: deque[dict[str, Any]] = deque(maxlen=MOST_IN_GALLERY)
        self._models: dict[str, int] = {}
        self._texts: dict[str, int] = {}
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
                "charts.js",
                "common.js",
                "cameras.js",
                "evidence.js",
                "gallery.js",
                "journeys.js",
            )
        )
        environment = jinja2.Environment(autoescape=True)
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
        content = {
            "classes": VEHICLE_CLASSES,
            "colours": [CLASS_COLOURS[name] for name in VEHICLE_CLASSES],
            "cameras": [camera.as_json() for camera in self._cameras.values()],
            "count": self._count,
            "attributes": ATTRIBUTE_NAMES,
            "texts": list(self._texts),
            "lineColour": LINE_COLOUR,
            "passages": list(self._gallery),
            "journeys": for_page(self._store, {each["id"] for each in self._gallery}),
        }
        html = environment.from_string(page).render(
            content=content, style=style, script="".join(scripts)
        )
        with replacing(path) as draft:
            draft.write_text(html, encoding="utf-8")

    def _entry(self, passage: Passage, camera: CameraSummary) -> dict[str, Any]:
        start, turn = passage.recording_start, passage.measures.turn
        entry = {
            "id": passage.id,
            "camera": self._numbers[passage.camera],
            "time": camera.clock(start, passage.first_seen_s),
            "stay": round(passage.last_seen_s - passage.first_seen_s, 1),
            "kind": VEHICLE_CLASSES.index(passage.vehicle_class),
            "moved": int(passage.moved),
            "said": self._said(passage.attributes),
            "axles": self._axles(passage.axles),
            "changes": [self._text(change_in_words(each)) for each in passage.changes],
            "crossed": [
                [each.line, each.direction, camera.clock(start, each.time_s)]
                for each in passage.crossings
            ],
            "speed": passage.measures.speed_kmh,
            "turn": turn and series_of(turn).label,
            "corrected": int(passage.corrected),
            "shots": [self._shot(shot) for shot in passage.bestshots],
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

    def _shot(self, shot: Bestshot) -> list[Any]:
        """Places are in thousandths of its picture."""
        evidence = shot.evidence
        wheels = [
            [
                *(round(1000 * each) for each in wheel.xyxy),
                self._text(wheel_in_words(wheel)),
                self._text(wheel_colour(wheel)),
            ]
            for wheel in evidence.wheels
        ]
        line = [round(1000 * each) for each in evidence.line or ()]
        said, axles = self._said(shot.attributes), self._axles(evidence.axles)
        return [shot.image, shot.quality, said, axles, wheels, line]

    def _said(self, attributes: Mapping[str, Attribute]) -> list[list[int]]:
        return [
            [self._text(name), self._text(each.value), _percent(each.confidence)]
            for name, each in attributes.items()
            if each.value is not None
        ]

    def _axles(self, axles: Axles) -> list[int | None]:
        return [axles.count, self._text(axles_in_words(axles))]

    def _text(self, text: str) -> int:
        """The same few are in every passage, so the page holds each once."""
        return self._texts.setdefault(text, len(self._texts))


def _percent(confidence: float | None) -> int:
    return round(100 * (confidence or 0))

"""A vehicle's confirmed passages, as a table or as one page that holds its pictures."""

import base64
from collections.abc import Sequence
from datetime import UTC, datetime
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

import jinja2

from roadsight.api.server.backend import Backend
from roadsight.passages import Passage
from roadsight.reid.places import Places
from roadsight.report.sheets import Table, write_csv
from roadsight.report.wording import outputs_in_words

_COLUMNS = {
    "passage": "text",
    "camera": "text",
    "time": "time",
    "time_s": "float",
    "lat": "float",
    "lon": "float",
    "description": "text",
    "speed_kmh": "float",
    "since_previous_s": "float",
    "from_previous_m": "float",
    "confirmed_by": "text",
}


def write_timeline(
    path: Path,
    backend: Backend,
    passages: Sequence[Passage],
    author: str,
    reason: str | None,
) -> None:
    ordered = sorted(passages, key=_order)
    rows = _rows(backend, ordered, author)
    if path.suffix == ".csv":
        write_csv(path, Table("timeline", _COLUMNS, rows))
        return
    for row, passage in zip(rows, ordered, strict=True):
        jpegs = (
            backend.picture(shot.image) for shot in passage.bestshots if shot.image
        )
        row["pictures"] = [base64.b64encode(each).decode() for each in jpegs if each]
        row["outputs"] = outputs_in_words(passage.attributes, passage.axles)
    template = (files(__package__) / "timeline.html").read_text(encoding="utf-8")
    page = jinja2.Environment(autoescape=True).from_string(template)
    made_at = f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
    html = page.render(rows=rows, author=author, reason=reason, made_at=made_at)
    path.write_text(html, encoding="utf-8")


def _order(passage: Passage) -> tuple[bool, float, str, float]:
    time = passage.time_at(passage.first_seen_s)
    return (
        not time,
        time.timestamp() if time else 0,
        passage.camera,
        passage.first_seen_s,
    )


def _rows(
    backend: Backend, passages: Sequence[Passage], author: str
) -> list[dict[str, Any]]:
    recordings = backend.store.recordings()
    zones, places = {each.camera: each.zone for each in recordings}, Places(recordings)
    rows = []
    for before, passage in pairwise([None, *passages]):
        assert passage is not None
        time = passage.time_at(passage.first_seen_s)
        earlier = before and before.time_at(before.first_seen_s)
        apart_m = places.distance_m(before.camera, passage.camera) if before else None
        lat, lon = places.degrees.get(passage.camera, (None, None))
        local = time and time.astimezone(zones.get(passage.camera))
        rows.append(
            {
                "passage": passage.id,
                "camera": passage.camera,
                "time": local and local.isoformat(timespec="milliseconds"),
                "time_s": round(passage.first_seen_s, 3),
                "lat": lat,
                "lon": lon,
                "description": passage.description,
                "speed_kmh": passage.measures.speed_kmh,
                "since_previous_s": (
                    round((time - earlier).total_seconds(), 1)
                    if time and earlier
                    else None
                ),
                "from_previous_m": None if apart_m is None else round(apart_m),
                "confirmed_by": author,
            }
        )
    return rows

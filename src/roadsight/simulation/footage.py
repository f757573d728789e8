"""Writes scenes to a folder: a video for each camera, site.yaml, and the truth."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import yaml

from roadsight.errors import UsageError
from roadsight.simulation.renderer import Renderer
from roadsight.simulation.scene import Scene
from roadsight.simulation.sites import make_scenes
from roadsight.simulation.traffic import SITE_GAP_M
from roadsight.simulation.truth import TruePassage, TruthLog, frame_times, mot_rows
from roadsight.simulation.vehicles import Vehicle
from roadsight.video.writer import VideoWriter

START = datetime(2025, 6, 3, 8, 0, tzinfo=UTC)
_ORIGIN_LAT, _ORIGIN_LON = 52.0, 5.0
_DEGREE_M = 111_320.0
_VEHICLE_FIELDS = ("id", "vehicle_class", "body_type", "colour", "axles", "length_m")


@dataclass(frozen=True)
class Simulation:
    """What was written. `vehicles` go by their id, the other mappings by camera."""

    site_file: Path
    truth_file: Path
    videos: dict[str, Path]
    mot: dict[str, Path]
    start: datetime
    vehicles: dict[int, Vehicle]
    passages: dict[str, list[TruePassage]]


def simulate(
    out: Path,
    *,
    seed: int = 0,
    cameras: int | Sequence[str] = 3,
    duration_s: float = 30.0,
    fps: float = 15.0,
    width: int = 1280,
    height: int = 720,
    on_progress: Callable[[int, int], None] | None = None,
) -> Simulation:
    """Film seeded traffic into `out`. `on_progress` gets frames done, and in all."""
    scenes = make_scenes(
        seed=seed, cameras=cameras, duration_s=duration_s, width=width, height=height
    )
    return film(out, scenes, duration_s=duration_s, fps=fps, on_progress=on_progress)


def film(
    out: Path,
    scenes: Sequence[Scene],
    *,
    duration_s: float,
    fps: float = 15.0,
    start: datetime = START,
    on_progress: Callable[[int, int], None] | None = None,
) -> Simulation:
    """Film any scenes into `out`, replacing files of the same names."""
    times_s = frame_times(duration_s, fps)
    _prepare(out, scenes)
    videos = {scene.id: out / f"{scene.id}.mp4" for scene in scenes}
    mot = {scene.id: out / "gt" / f"{scene.id}.txt" for scene in scenes}
    passages = {}
    for index, scene in enumerate(scenes):
        log, renderer, camera = TruthLog(scene), Renderer(scene), scene.camera
        with (
            VideoWriter(
                videos[scene.id], camera.width, camera.height, fps, start=start
            ) as video,
            mot[scene.id].open("w") as boxes,
        ):
            for number, time_s in enumerate(times_s, start=1):
                sightings = scene.sightings(time_s)
                log.add(time_s, sightings)
                boxes.write(mot_rows(number, sightings))
                video.write(renderer.frame(time_s, sightings))
                if on_progress is not None:
                    on_progress(
                        index * len(times_s) + number, len(scenes) * len(times_s)
                    )
        passages[scene.id] = log.passages

    everyone = {
        trip.vehicle.id: trip.vehicle for scene in scenes for trip in scene.trips
    }
    seen = sorted(
        {passage.vehicle_id for found in passages.values() for passage in found}
    )
    simulation = Simulation(
        site_file=out / "site.yaml",
        truth_file=out / "truth.json",
        videos=videos,
        mot=mot,
        start=start,
        vehicles={vehicle_id: everyone[vehicle_id] for vehicle_id in seen},
        passages=passages,
    )
    site = {"timezone": "Europe/Amsterdam", "cameras": list(_site_cameras(scenes))}
    simulation.site_file.write_text(
        yaml.safe_dump(site, sort_keys=False, default_flow_style=None)
    )
    truth = _truth(simulation, scenes, fps, len(times_s))
    simulation.truth_file.write_text(json.dumps(_rounded(truth), indent=1) + "\n")
    return simulation


def _prepare(out: Path, scenes: Sequence[Scene]) -> None:
    for scene in scenes:
        width, height = scene.camera.width, scene.camera.height
        # The encoder would stretch an odd size, and the true boxes would no longer fit.
        if width % 2 or height % 2:
            raise UsageError(
                f"a video's width and height must be even, not {width}x{height}"
            )
    try:
        (out / "gt").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"{out}: cannot write there: {error.strerror}") from error


def _site_cameras(scenes: Sequence[Scene]) -> Iterator[dict[str, Any]]:
    west_end_m = 0.0
    for scene in scenes:
        east_m = west_end_m - scene.road.west_m + scene.camera.position[0]
        lat = _ORIGIN_LAT + scene.camera.position[1] / _DEGREE_M
        lon = _ORIGIN_LON + east_m / (_DEGREE_M * math.cos(math.radians(_ORIGIN_LAT)))
        yield {
            "id": scene.id,
            "source": f"{scene.id}.mp4",
            "location": {"lat": round(lat, 6), "lon": round(lon, 6)},
            "lines": [
                {"name": name, "points": [list(start), list(end)]}
                for name, start, end in scene.lines
            ],
            "ground": [
                {"point": list(point), "metres": list(metres)}
                for point, metres in scene.ground
            ],
        }
        west_end_m += scene.road.east_m - scene.road.west_m + SITE_GAP_M


def _truth(
    simulation: Simulation, scenes: Sequence[Scene], fps: float, frames: int
) -> dict[str, Any]:
    return {
        "start": simulation.start.isoformat(),
        "fps": fps,
        "frames": frames,
        "vehicles": [
            {name: getattr(vehicle, name) for name in _VEHICLE_FIELDS}
            for vehicle in simulation.vehicles.values()
        ],
        "cameras": [
            {
                "id": scene.id,
                "width": scene.camera.width,
                "height": scene.camera.height,
                "passages": [
                    asdict(passage) for passage in simulation.passages[scene.id]
                ],
            }
            for scene in scenes
        ],
    }


def _rounded(value: object) -> object:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value

"""Writes scenes to a folder: a video for each camera, site.yaml, and the truth."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count, permutations
from pathlib import Path
from typing import Any, TextIO

import yaml

from roadsight.errors import UsageError
from roadsight.simulation.folder import replacing
from roadsight.simulation.limits import check_fps, check_video_size
from roadsight.simulation.renderer import Renderer
from roadsight.simulation.scene import Scene
from roadsight.simulation.sites import make_scenes
from roadsight.simulation.traffic import SITE_GAP_M
from roadsight.simulation.truth import TruePassage, TruthLog, frame_times, mot_rows
from roadsight.simulation.vehicles import Vehicle
from roadsight.video.writer import VideoWriter

START = datetime(2025, 6, 3, 8, 0, tzinfo=UTC)
_SITE_FILE = Path("site.yaml")
_TRUTH_FILE = Path("truth.json")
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
    check_fps(fps)
    check_video_size(width, height)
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
    """Film any scenes into `out`, replacing only what an earlier simulation wrote.

    There is a site.yaml only once everything else is whole.
    """
    times_s = frame_times(duration_s, fps)
    _check_scenes(scenes)
    videos = {scene.id: Path(f"{scene.id}.mp4") for scene in scenes}
    mot = {scene.id: Path("gt", f"{scene.id}.txt") for scene in scenes}
    frames_done = count(1)

    def on_frame() -> None:
        if on_progress is not None:
            on_progress(next(frames_done), len(scenes) * len(times_s))

    paths = [*mot.values(), *videos.values(), _TRUTH_FILE, _SITE_FILE]
    with replacing(out, paths) as draft:
        passages = {}
        for scene in scenes:
            size = scene.camera.width, scene.camera.height
            with (
                VideoWriter(draft / videos[scene.id], *size, fps, start=start) as video,
                (draft / mot[scene.id]).open("w") as boxes,
            ):
                passages[scene.id] = _record(scene, times_s, video, boxes, on_frame)
        simulation = Simulation(
            site_file=out / _SITE_FILE,
            truth_file=out / _TRUTH_FILE,
            videos={camera: out / path for camera, path in videos.items()},
            mot={camera: out / path for camera, path in mot.items()},
            start=start,
            vehicles=_vehicles_seen(scenes, passages),
            passages=passages,
        )
        truth = _truth(simulation, scenes, fps, len(times_s))
        (draft / _TRUTH_FILE).write_text(json.dumps(_rounded(truth), indent=1) + "\n")
        site = {"timezone": "Europe/Amsterdam", "cameras": list(_site_cameras(scenes))}
        (draft / _SITE_FILE).write_text(
            yaml.safe_dump(site, sort_keys=False, default_flow_style=None)
        )
    return simulation


def _check_scenes(scenes: Sequence[Scene]) -> None:
    ids = [scene.id for scene in scenes]
    if not ids or len(set(ids)) < len(ids):
        raise UsageError(f"scenes must be 1 or more, each with its own id, not {ids}")
    for scene in scenes:
        check_video_size(scene.camera.width, scene.camera.height)


def _record(
    scene: Scene,
    times_s: Sequence[float],
    video: VideoWriter,
    boxes: TextIO,
    on_frame: Callable[[], None],
) -> list[TruePassage]:
    log, renderer = TruthLog(scene), Renderer(scene)
    for number, time_s in enumerate(times_s, start=1):
        sightings = scene.sightings(time_s)
        log.add(time_s, sightings)
        boxes.write(mot_rows(number, sightings))
        video.write(renderer.frame(time_s, sightings))
        on_frame()
    return log.passages()


def _vehicles_seen(
    scenes: Sequence[Scene], passages: dict[str, list[TruePassage]]
) -> dict[int, Vehicle]:
    everyone = {
        trip.vehicle.id: trip.vehicle for scene in scenes for trip in scene.trips
    }
    seen = {passage.vehicle_id for found in passages.values() for passage in found}
    return {vehicle_id: everyone[vehicle_id] for vehicle_id in sorted(seen)}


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
            "movements": [
                {"name": f"{origin} to {end}", "from": origin, "to": end}
                for (origin, *_), (end, *_) in permutations(scene.lines, 2)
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

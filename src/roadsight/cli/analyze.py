from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

import roadsight
from roadsight.cli.progress import meter
from roadsight.cli.terminal import (
    Detector,
    Json,
    Preset,
    Runtime,
    print_json,
    print_table,
    say,
    stop_on_signal,
)

STOPPED = 130


def analyze(
    out: Annotated[
        str,
        Option(
            metavar="STORE",
            help="A folder or a postgresql:// address: made, or added to.",
        ),
    ],
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="Videos, folders of videos or stills, RTSP or HLS addresses.",
        ),
    ] = None,
    config: Annotated[Path | None, Option(help="The site's cameras and lines.")] = None,
    camera: Annotated[
        str | None, Option(metavar="ID", help="All the sources are this camera.")
    ] = None,
    start: Annotated[
        str | None, Option(metavar="TIME", help="When it begins: 2026-03-14T07:30.")
    ] = None,
    time_from_name: Annotated[
        str | None,
        Option(metavar="PATTERN", help="The time in file names: %Y%m%d_%H%M%S."),
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="Of those times: Europe/London.")
    ] = None,
    stills_fps: Annotated[
        float | None, Option(help="The rate of stills with no times.  [default: 5]")
    ] = None,
    detect_hz: Annotated[
        float | None, Option(help="Detections a second.  [default: 7.5]")
    ] = None,
    duration: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Stop watching streams after this."),
    ] = None,
    mot: Annotated[bool, Option("--mot", help="Write mot/<camera>.txt.")] = False,
    video: Annotated[bool, Option("--video", help="Write video/<camera>.mp4.")] = False,
    replace: Annotated[
        bool, Option("--replace", help="Analyse again, in place of what is stored.")
    ] = False,
    preset: Preset = None,
    detector: Detector = None,
    runtime: Runtime = None,
    as_json: Json = False,
) -> None:
    """Find, track and describe the vehicles in footage."""
    analysis = analyze_with_progress(
        sources or (),
        out=out,
        config=config,
        camera=camera,
        start=start,
        time_from_name=time_from_name,
        timezone=timezone,
        stills_fps=stills_fps,
        detect_hz=detect_hz,
        duration_s=duration,
        mot=mot,
        video=video,
        replace=replace,
        preset=preset,
        detector=detector,
        runtime=runtime,
    )
    print_analysis(analysis, as_json)
    raise typer.Exit(exit_status(analysis))


def analyze_with_progress(*sources: Any, **options: Any) -> roadsight.Analysis:
    with stop_on_signal() as stop, meter("Analysing") as show:
        return roadsight.analyze(
            *sources,
            **options,
            stop=stop,
            on_progress=lambda now: show(now.done_s, now.total_s, now.frames),
        )


def exit_status(analysis: roadsight.Analysis) -> int:
    if not all(camera.finished for camera in analysis.cameras):
        say("Stopped. What was done is stored; a rerun starts unfinished work anew.")
        return STOPPED
    return 1 if analysis.problems else 0


def print_analysis(analysis: roadsight.Analysis, as_json: bool) -> None:
    from roadsight.traffic.coverage import analysed_s

    rows = [
        {
            "camera": each.camera,
            "passages": each.passages,
            "crossings": each.crossings,
            "footage_s": round(sum(one.duration_s for one in each.recordings), 1),
            "analysed_s": round(
                sum(analysed_s(one.coverage) for one in each.recordings), 1
            ),
            "frames": each.frames,
            "problems": list(each.problems),
        }
        for each in analysis.cameras
    ]
    for each in analysis.cameras:
        if each.recordings and not each.frames and not each.problems:
            say(f"{each.camera}: stored already")
    if frames := sum(each.frames for each in analysis.cameras):
        rate = frames / analysis.elapsed_s
        say(f"{frames} frames in {analysis.elapsed_s:.1f} s: {rate:.0f} frames/s")
    if as_json:
        for row in rows:
            print_json(row)
    elif any(each.recordings for each in analysis.cameras):
        columns = ("camera", "passages", "crossings", "footage_s", "analysed_s")
        print_table(columns, ([row[name] for name in columns] for row in rows))
        if analysis.report:
            print(f"Report: {analysis.report}")

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

import roadsight
from roadsight.cli.analyze import analyze_with_progress, exit_status, print_analysis
from roadsight.cli.journeys import print_summary
from roadsight.cli.progress import meter
from roadsight.cli.search import print_matches
from roadsight.cli.terminal import Preset, printable, say


def simulate(
    out: Annotated[
        Path, Option(metavar="DIR", help="Gets videos, site.yaml and truth.")
    ],
    seed: Annotated[int, Option(min=0)] = 0,
    cameras: Annotated[int, Option(min=1, max=100)] = 3,
    duration: Annotated[float, Option(metavar="SECONDS", min=0.1, max=86_400)] = 30,
    fps: Annotated[float, Option(min=0.1, max=240)] = 15,
    width: Annotated[int, Option(min=32, max=4096)] = 1280,
    height: Annotated[int, Option(min=32, max=4096)] = 720,
    stills: Annotated[
        int | None, Option(min=1, help="Write this many labelled pictures instead.")
    ] = None,
) -> None:
    """Render seeded traffic for several cameras, with its exact truth."""
    from roadsight import simulation

    with meter("Simulating") as show:

        def on_progress(done: int, total: int) -> None:
            show(done, total, done)

        if stills:
            simulation.write_stills(out, stills, seed, on_progress=on_progress)
            print(printable(out))
            return
        made = simulation.simulate(
            out,
            seed=seed,
            cameras=cameras,
            duration_s=duration,
            fps=fps,
            width=width,
            height=height,
            on_progress=on_progress,
        )
    passages = sum(map(len, made.passages.values()))
    say(f"Simulated {len(made.vehicles)} vehicles in {passages} passages.")
    print(printable(made.site_file))


def demo(
    video: Annotated[
        str | None, typer.Argument(metavar="[VIDEO]", help="Your own footage.")
    ] = None,
    out: Annotated[Path, Option(metavar="DIR")] = Path("demo"),
    duration: Annotated[
        float, Option(metavar="SECONDS", min=1, max=3600, help="Of simulated traffic.")
    ] = 30,
    preset: Preset = None,
) -> None:
    """Simulate traffic or take your video, analyse it, and search it."""
    site = None
    if video is None:
        footage = out / f"simulated-{duration:g}s"
        site = footage / "site.yaml"
        if not site.exists():
            say("Simulating three cameras along one road.")
            simulate(footage, duration=duration)
    analysis = analyze_with_progress(
        [video] if video else [], out=out, config=site, preset=preset, video=True
    )
    print_analysis(analysis, as_json=False)
    status = exit_status(analysis)
    if any(camera.passages for camera in analysis.cameras):
        _search_for_one(out, [camera.camera for camera in analysis.cameras], preset)
        if (found := roadsight.journeys(out)).journeys:
            print()
            print_summary(found)
        print(f"\nOpen the report: {(out / 'report.html').resolve().as_uri()}")
        print(printable(f"Annotated videos: {out / 'video'}"))
    raise typer.Exit(status)


def _search_for_one(store: Path, cameras: list[str], preset: Preset) -> None:
    """The clearest of the vehicles that the first camera saw early enough to go on."""
    with roadsight.open_store(store) as opened:
        passages = [
            passage
            for passage in opened.passages(roadsight.Filters(cameras=cameras))
            if passage.bestshots
        ]
    early = [each for each in passages if each.camera == cameras[0] and each.moved]
    query = max(
        early[: len(early) // 3] or passages, key=lambda each: each.bestshots[0].quality
    )
    image = store / str(query.bestshots[0].image)
    print(f"\nSearching by a picture of the {query.description}:")
    print_matches(roadsight.search(store, image=image, limit=5, preset=preset), store)

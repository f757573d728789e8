from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from os import cpu_count
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import roadsight
from roadsight.cli.terminal import (
    Detector,
    Json,
    Preset,
    Runtime,
    complain,
    print_json,
    print_rows,
    printable,
)
from roadsight.errors import InputError, UsageError

InputWidth = Annotated[
    int | None,
    Option(help="Higher finds farther vehicles, more slowly.  [default: 768]"),
]


def detect(
    images: Annotated[
        list[str], Argument(metavar="IMAGE...", help="Or folders of them.")
    ],
    min_score: Annotated[float, Option(min=0, max=1)] = 0.3,
    preset: Preset = None,
    detector: Detector = None,
    input_width: InputWidth = None,
    runtime: Runtime = None,
    as_json: Json = False,
) -> None:
    """Find the vehicles in pictures."""
    from roadsight.files import expanded, pictures_in

    finder = roadsight.VehicleFinder(preset, detector, runtime, input_width)

    def look(image: str) -> dict[str, Any] | InputError:
        try:
            return {"image": image} | finder.detect(image, min_score).as_json()
        except InputError as error:
            return error

    names = [name for each in expanded(images) for name in pictures_in(each)]
    failed = False
    with ThreadPoolExecutor(cpu_count()) as pool:
        for found in pool.map(look, names):
            if isinstance(found, InputError):
                complain(str(found))
                failed = True
            elif as_json:
                print_json(found)
            else:
                print(
                    f"{printable(found['image'])}: {len(found['detections'])} vehicles"
                )
                for each in found["detections"]:
                    box = [round(edge) for edge in each["xyxy"]]
                    print(f"  {each['class']:<10} {each['score']:.2f}  {box}")
    raise typer.Exit(int(failed))


def evaluate(
    labels: Annotated[
        Path,
        Argument(
            help="Pictures with YOLO, COCO or VOC labels; MOT folders; "
            "or a folder for each value."
        ),
    ],
    tracks: Annotated[
        Path | None,
        Option(metavar="DIR", help="Score these MOT files, not the detector."),
    ] = None,
    step: Annotated[int, Option(min=1, help="As given to track.")] = 1,
    attribute: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Score this attribute, on a folder for each value; or axles, on a "
            "folder with a counts.csv.",
        ),
    ] = None,
    config: Annotated[
        Path | None,
        Option(
            metavar="YAML", help="With --attribute: the site's models and settings."
        ),
    ] = None,
    preset: Preset = None,
    detector: Detector = None,
    input_width: InputWidth = None,
    runtime: Runtime = None,
    as_json: Json = False,
) -> None:
    """Score a detector, tracks or an attribute against labels."""
    if attribute is not None and tracks is not None:
        raise UsageError("give --attribute or --tracks, not both")
    rows: list[dict[str, Any]]
    if attribute == "axles":
        from roadsight.api.attribute_scores import evaluate_axles

        counts = evaluate_axles(labels, preset=preset, config=config, runtime=runtime)
        rows = [counts.as_json()]
    elif attribute is not None:
        from roadsight.api.attribute_scores import evaluate_attribute

        scores = evaluate_attribute(
            labels, attribute, preset=preset, config=config, runtime=runtime
        )
        rows = [asdict(scores)]
    elif config is not None:
        raise UsageError("--config goes with --attribute")
    elif tracks is None:
        finder = roadsight.VehicleFinder(preset, detector, runtime, input_width)
        rows = [asdict(finder.evaluate(labels))]
    else:
        from roadsight.evaluation.tracks import score_folders

        rows = [
            {
                "sequences": name,
                "hota": round(each.hota, 1),
                "idf1": round(each.idf1, 1),
            }
            for name, each in score_folders(labels, tracks, step).items()
        ]
    print_rows(rows, as_json)

"""Reads labelled pictures: YOLO folders, COCO files and Pascal VOC folders."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from roadsight import boxes
from roadsight.detection.classes import BACKGROUND, IGNORE, meaning, possible_classes
from roadsight.errors import InputError
from roadsight.files import (
    PICTURE_SUFFIXES,
    pictures_in,
    read_bytes,
    read_text,
    read_yaml,
)
from roadsight.records import VEHICLE_CLASSES, Array

Named = list[tuple[str, Array]]
"""Each box of a picture: its class as the labels name it, and xyxy in fractions."""


@dataclass(frozen=True, slots=True)
class LabelledPicture:
    path: Path
    xyxy: Array
    """(N, 4) in fractions of the picture."""
    classes: Array
    """(N, 6) bool: the classes that each box may be. None marks a region to ignore."""


@dataclass(frozen=True, slots=True)
class LabelledSet:
    pictures: list[LabelledPicture]
    background_names: Counter[str]
    """Boxes whose class is no vehicle that we know, by name."""


def read_labels(path: Path, renamed: Mapping[str, str] | None = None) -> LabelledSet:
    """`path` is a COCO file, a YOLO data.yaml, or a folder in any of the layouts."""
    pictures = []
    background: Counter[str] = Counter()
    meanings: dict[str, str] = {}
    for picture_path, named in read_named(path):
        for name, _ in named:
            if name not in meanings:
                meanings[name] = meaning(name, renamed)
        background.update(name for name, _ in named if meanings[name] == BACKGROUND)
        kept = [(name, box) for name, box in named if meanings[name] != BACKGROUND]
        xyxy = np.array([box for _, box in kept]).reshape(-1, 4).clip(0, 1)
        classes = np.array([possible_classes(meanings[name]) for name, _ in kept], bool)
        classes = classes.reshape(-1, len(VEHICLE_CLASSES))
        solid = boxes.areas(xyxy) > 0
        pictures.append(LabelledPicture(picture_path, xyxy[solid], classes[solid]))
    if not pictures:
        raise InputError(f"{path}: no pictures with YOLO, COCO or VOC labels here")
    return LabelledSet(pictures, background)


def bare(folder: Path) -> LabelledSet:
    """A folder of pictures that have no labels yet."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    none = np.zeros((0, 4)), np.zeros((0, len(VEHICLE_CLASSES)), bool)
    paths = map(Path, pictures_in(str(folder)))
    return LabelledSet([LabelledPicture(path, *none) for path in paths], Counter())


def read_named(path: Path) -> Iterator[tuple[Path, Named]]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.suffix.lower() == ".json":
        yield from _read_coco(path)
        return
    folder = path if path.is_dir() else path.parent
    files = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder, followlinks=True)
        for name in names
        if not name.startswith(".")
    )
    by_stem = {file.with_suffix(file.suffix.lower()): file for file in files}
    labels_of = {
        file: _label_file(file, by_stem)
        for file in files
        if file.suffix.lower() in PICTURE_SUFFIXES
    }
    if not any(labels_of.values()):
        for file in files:
            if file.suffix.lower() == ".json":
                yield from _read_coco(file)
        return
    names: Sequence[str] = ()
    for picture, label_file in labels_of.items():
        if label_file is None:
            # YOLO's convention for a picture of nothing but background.
            if "images" in picture.parts:
                yield picture, []
        elif label_file.suffix.lower() == ".xml":
            yield picture, _read_voc(label_file)
        else:
            names = names or _yolo_names(path)
            yield picture, _read_yolo(label_file, names)


def _label_file(picture: Path, files: Mapping[Path, Path]) -> Path | None:
    parts = list(picture.parts)
    places = [picture]
    for index in reversed(range(len(parts) - 1)):
        if parts[index].lower() in ("images", "jpegimages"):
            places += [
                Path(*parts[:index], name, *parts[index + 1 :])
                for name in ("labels", "Labels", "Annotations", "annotations")
            ]
            break
    candidates = (
        place.with_suffix(suffix) for place in places for suffix in (".txt", ".xml")
    )
    return next((files[each] for each in candidates if each in files), None)


def _yolo_names(path: Path) -> Sequence[str]:
    folder = path.absolute()
    candidates = [path] if path.is_file() else []
    for parent in (folder, folder / "labels", *folder.parents[:2]):
        candidates += [parent / "data.yaml", parent / "classes.txt"]
    source = next((each for each in candidates if each.is_file()), None)
    if source is None:
        raise InputError(f"{path}: no data.yaml or classes.txt names its classes")
    if source.suffix == ".txt":
        return [line.strip() for line in read_text(source).strip().splitlines()]
    try:
        names = read_yaml(source)["names"]
        if isinstance(names, dict):
            last = max(map(int, names))
            return [names.get(str(index), BACKGROUND) for index in range(last + 1)]
        return list(names)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{source}: `names` must list the classes") from error


def _read_yolo(path: Path, names: Sequence[str]) -> Named:
    named = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        place = f"{path}, line {number}"
        try:
            class_id, *values = map(float, line.split())
        except ValueError as error:
            raise InputError(
                f"{place}: expected numbers with spaces between, not {line!r:.60}"
            ) from error
        if class_id not in range(len(names)):
            raise InputError(f"{place}: class {class_id:g} has no name")
        if not all(-0.5 <= value <= 1.5 for value in values):
            raise InputError(f"{place}: YOLO boxes are fractions of the picture")
        if len(values) in (4, 5):  # A fifth value is a score.
            box = boxes.from_centres(np.array(values[:4]))
        elif len(values) >= 6 and len(values) % 2 == 0:
            outline = np.reshape(values, (-1, 2))
            box = np.concatenate([outline.min(0), outline.max(0)])
        else:
            raise InputError(f"{place}: expected class, x, y, width and height")
        named.append((names[int(class_id)], box))
    return named


def _read_voc(path: Path) -> Named:
    try:
        root = ElementTree.fromstring(read_bytes(path))
        size = [
            float(root.findtext(f"size/{side}", "")) for side in ("width", "height")
        ]
        named = []
        for item in root.iter("object"):
            corners = [
                float(item.findtext(f"bndbox/{side}", "")) / size[index % 2]
                for index, side in enumerate(("xmin", "ymin", "xmax", "ymax"))
            ]
            named.append((item.findtext("name", ""), np.array(corners)))
    except (ElementTree.ParseError, ValueError, ZeroDivisionError) as error:
        raise InputError(f"{path}: not Pascal VOC labels ({error})") from error
    return named


def _read_coco(path: Path) -> Iterator[tuple[Path, Named]]:
    try:
        document = json.loads(read_text(path))
        names = {each["id"]: each["name"].strip() for each in document["categories"]}
        images = {each["id"]: each for each in document["images"]}
        named: dict[object, Named] = {image_id: [] for image_id in images}
        for label in document["annotations"]:
            image = images[label["image_id"]]
            size = np.array([image["width"], image["height"]] * 2, float)
            box = boxes.from_xywh(np.array(label["bbox"], float)) / size
            if not np.isfinite(box).all():
                raise ValueError(f"the box {label['bbox']} is not numbers")
            name = names[label["category_id"]]
            if label.get("iscrowd") and meaning(name) != BACKGROUND:
                name = IGNORE
            named[label["image_id"]].append((name, box))
        file_names = {key: image["file_name"] for key, image in images.items()}
    except KeyError as error:
        raise InputError(f"{path}: not COCO labels: {error} is missing") from error
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not COCO labels ({error})") from error
    # annotations/instances_train.json describes train/ or images/train/.
    split, root = path.stem.rpartition("_")[2], path.parent.parent
    folders = [
        path.parent,
        path.parent / "images",
        root / split,
        root / "images" / split,
    ]
    for image_id, file_name in file_names.items():
        relative = file_name.replace("\\", "/")
        places = (folder / relative for folder in (*folders, root / "images", root))
        picture = next((place for place in places if place.is_file()), None)
        if picture is None:
            raise InputError(f"{path}: the picture {file_name} is not beside it")
        yield picture, named[image_id]

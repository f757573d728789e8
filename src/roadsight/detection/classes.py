"""What other people's class names mean in ours."""

import re
from collections.abc import Mapping

from roadsight.records import VEHICLE_CLASSES

ANY_VEHICLE = "vehicle"
IGNORE = "ignore"
BACKGROUND = "background"

_SYNONYMS = {
    "auto": "car",
    "automobile": "car",
    "pickup": "car",
    "sedan": "car",
    "suv": "car",
    "taxi": "car",
    "lgv": "van",
    "minibus": "van",
    "coach": "bus",
    "school_bus": "bus",
    "psv": "bus",
    "hgv": "truck",
    "ogv": "truck",
    "ogv1": "truck",
    "ogv2": "truck",
    "lorries": "truck",
    "mcl": "motorcycle",
    "pcl": "bicycle",
    "pedal_cycle": "bicycle",
    "lorry": "truck",
    "moped": "motorcycle",
    "motor": "motorcycle",
    "motorbike": "motorcycle",
    "scooter": "motorcycle",
    "cycle": "bicycle",
    "cyclist": "bicycle",
    "bike": "motorcycle|bicycle",
}
_OURS = {name: name for name in (*VEHICLE_CLASSES, ANY_VEHICLE, IGNORE)}


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def meaning(name: str, renamed: Mapping[str, str] | None = None) -> str:
    """Our class, several joined by `|`, `vehicle`, `ignore` or `background`."""
    known = (
        _OURS | _SYNONYMS | {_plain(old): new for old, new in (renamed or {}).items()}
    )
    word = _plain(name)
    for form in (word, word.removesuffix("s"), word.removesuffix("es")):
        if form in known:
            return known[form]
    return BACKGROUND


def possible_classes(meant: str) -> list[bool]:
    """Which of VEHICLE_CLASSES a meaning leaves open: none, for `ignore`."""
    names = VEHICLE_CLASSES if meant == ANY_VEHICLE else meant.split("|")
    return [name in names for name in VEHICLE_CLASSES]

"""roadsight turns road cameras into searchable records of vehicles.

>>> analysis = roadsight.analyze("junction.mp4", out="out")
>>> result = roadsight.search("out", image="some-vehicle.jpg")
"""

import importlib
from typing import TYPE_CHECKING

from roadsight.errors import (
    InputError,
    ModelError,
    RoadsightError,
    StoreError,
    UsageError,
)

if TYPE_CHECKING:
    from roadsight.api.analysis import Analysis, analyze
    from roadsight.api.checking import clip, compare
    from roadsight.api.correcting import Corrections
    from roadsight.api.counting import cameras, counts
    from roadsight.api.exporting import export
    from roadsight.api.keeping import Keeping, import_store
    from roadsight.api.pictures import VehicleFinder
    from roadsight.api.redrawing import propose
    from roadsight.api.searching import SearchResult, search
    from roadsight.passages import Passage, Recording
    from roadsight.pipeline.site import Site
    from roadsight.store import Filters, open_store

__all__ = [
    "Analysis",
    "Corrections",
    "Filters",
    "InputError",
    "Keeping",
    "ModelError",
    "Passage",
    "Recording",
    "RoadsightError",
    "SearchResult",
    "Site",
    "StoreError",
    "UsageError",
    "VehicleFinder",
    "analyze",
    "cameras",
    "clip",
    "compare",
    "counts",
    "export",
    "import_store",
    "open_store",
    "propose",
    "search",
]

# Imported on first use, so that a command loads only the libraries that it needs.
_HOMES = {
    "Analysis": "api.analysis",
    "analyze": "api.analysis",
    "clip": "api.checking",
    "compare": "api.checking",
    "Corrections": "api.correcting",
    "cameras": "api.counting",
    "counts": "api.counting",
    "export": "api.exporting",
    "Keeping": "api.keeping",
    "import_store": "api.keeping",
    "propose": "api.redrawing",
    "VehicleFinder": "api.pictures",
    "SearchResult": "api.searching",
    "search": "api.searching",
    "Passage": "passages",
    "Recording": "passages",
    "Site": "pipeline.site",
    "Filters": "store",
    "open_store": "store",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'roadsight' has no attribute {name!r}")
        return getattr(importlib.import_module(f"roadsight.{_HOMES[name]}"), name)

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
    from roadsight.api.calibrating import calibrate
    from roadsight.api.checking import clip, compare
    from roadsight.api.correcting import Corrections
    from roadsight.api.counting import cameras, counts
    from roadsight.api.exporting import export
    from roadsight.api.inspecting import Inspector, inspect
    from roadsight.api.journeys import Journeys, journeys
    from roadsight.api.keeping import Keeping, import_store
    from roadsight.api.keypoint_scores import evaluate_keypoints
    from roadsight.api.keypoints import predict_keypoints
    from roadsight.api.keys import Keys
    from roadsight.api.pictures import VehicleFinder
    from roadsight.api.redrawing import propose
    from roadsight.api.reindexing import reindex
    from roadsight.api.robustness import trial_for
    from roadsight.api.searching import SearchResult, search
    from roadsight.api.serving import serve
    from roadsight.evaluation.robustness import measure_robustness
    from roadsight.passages import Passage, Recording
    from roadsight.pipeline.site import Site
    from roadsight.reid.routes import Journey
    from roadsight.store import Filters, open_store

__all__ = [
    "Analysis",
    "Corrections",
    "Filters",
    "InputError",
    "Inspector",
    "Journey",
    "Journeys",
    "Keeping",
    "Keys",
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
    "calibrate",
    "cameras",
    "clip",
    "compare",
    "counts",
    "evaluate_keypoints",
    "export",
    "import_store",
    "inspect",
    "journeys",
    "measure_robustness",
    "open_store",
    "predict_keypoints",
    "propose",
    "reindex",
    "search",
    "serve",
    "trial_for",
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
    "Keys": "api.keys",
    "serve": "api.serving",
    "import_store": "api.keeping",
    "Inspector": "api.inspecting",
    "inspect": "api.inspecting",
    "propose": "api.redrawing",
    "VehicleFinder": "api.pictures",
    "SearchResult": "api.searching",
    "search": "api.searching",
    "Passage": "passages",
    "Recording": "passages",
    "Site": "pipeline.site",
    "Filters": "store",
    "open_store": "store",
    "journeys": "api.journeys",
    "Journeys": "api.journeys",
    "Journey": "reid.routes",
    "calibrate": "api.calibrating",
    "reindex": "api.reindexing",
    "trial_for": "api.robustness",
    "measure_robustness": "evaluation.robustness",
    "predict_keypoints": "api.keypoints",
    "evaluate_keypoints": "api.keypoint_scores",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'roadsight' has no attribute {name!r}")
        return getattr(importlib.import_module(f"roadsight.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

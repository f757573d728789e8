"""`inspect`: the attributes and axles of the vehicle in a picture."""

from pathlib import Path

from roadsight.api.arguments import PathLike
from roadsight.api.options import overridden
from roadsight.api.pictures import pixels_of
from roadsight.detection.detector import Preset
from roadsight.inference import Runtime
from roadsight.pipeline.inspecting import Inspection, inspected
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import Site, site_from
from roadsight.records import Array
from roadsight.report.evidence import write_evidence


class Inspector:
    """Loads the models once. It may be called from many threads."""

    def __init__(
        self,
        preset: Preset | None = None,
        *,
        config: PathLike | Site | None = None,
        wheels: PathLike | None = None,
        runtime: Runtime | None = None,
    ) -> None:
        self._site, _ = site_from(config)
        self._models = load_models(
            overridden(
                self._site.models,
                preset=preset,
                wheels=wheels and str(wheels),
                runtime=runtime,
            )
        )

    def inspect(
        self, image: PathLike | Array, evidence: PathLike | None = None
    ) -> Inspection:
        """`image` is a file, or (H, W, 3) uint8 BGR pixels. `evidence` names a JPEG
        file in which to draw the wheels."""
        inspection = inspected(pixels_of(image), self._site, self._models)
        if evidence is not None:
            passage = inspection.passage
            jpegs = [shot.jpeg for shot in passage.bestshots]
            write_evidence(Path(evidence), inspection.reason or "", passage, jpegs)
        return inspection


def inspect(
    image: PathLike | Array,
    *,
    preset: Preset | None = None,
    config: PathLike | Site | None = None,
    evidence: PathLike | None = None,
) -> Inspection:
    """For many pictures, an `Inspector` saves loading the models for each."""
    return Inspector(preset, config=config).inspect(image, evidence)

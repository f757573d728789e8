"""A run of `adapt`, from footage to verdicts."""

import hashlib
import logging
import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event

from roadsight.detection.detector import at_several_scales, load_detr
from roadsight.detection.joined import JoinedDetector
from roadsight.detection.labels import LabelledPicture, read_labels
from roadsight.errors import InputError, UsageError
from roadsight.inference import load_model
from roadsight.inference.hub import model_file
from roadsight.pipeline.cameras import CameraRun, Progress, RunOptions, run_cameras
from roadsight.pipeline.models import load_models
from roadsight.pipeline.site import Site, site_from
from roadsight.pipeline.sources import Input, assign
from roadsight.store import FolderStore, Store, open_store
from roadsight.training.adapt.descriptor import adapted_descriptor
from roadsight.training.adapt.detector import judged, starting_net, tuned
from roadsight.training.adapt.labelling import ask, labelled
from roadsight.training.adapt.moments import Moment, take_moments
from roadsight.training.adapt.verdict import Verdict
from roadsight.video.live import is_address

log = logging.getLogger(__name__)

MIN_PICTURES = 10
"""For each camera."""
HELD_SHARE = 0.2
SHEET_FILE = "before-and-after.jpg"


def adapt(
    sources: Sequence[str | os.PathLike[str]] = (),
    *,
    out: Path,
    config: Path | Site | None = None,
    camera: str | None = None,
    labels: Path | None = None,
    pictures: int,
    steps: int,
    on_progress: Callable[[Progress], None] = lambda _: None,
) -> list[Verdict]:
    """Leaves in `out` each model that beats the site's own on footage set aside, or on
    `labels`. A run that was broken off goes on from its checkpoints."""
    site, site_folder = site_from(config)
    fast = site.models.model_copy(update={"preset": "fast"})
    site = site.model_copy(update={"models": fast})
    inputs = assign([os.fspath(each) for each in sources], camera, site, site_folder)
    for each in inputs:
        _refuse_unfit(each, site_folder)
    judging = read_labels(labels).pictures if labels else None
    net, models, detr = starting_net(fast), load_models(fast), load_detr(fast)
    scales = at_several_scales(
        load_model(model_file(fast.detector, "detector.onnx"), fast.runtime), fast
    )
    with open_store(out / "store", create=True) as store:
        assert isinstance(store, FolderStore)
        runs = run_cameras(
            inputs, site, models, store, RunOptions(site_folder), Event(), on_progress
        )
        cameras = _moments(runs, store, pictures, site.detect_hz, out / "pictures")
        names = [each.path.name for moments in cameras for each in moments]
        log.info("The teachers label %d pictures", len(names))
        taught: list[list[LabelledPicture]] = []
        held: list[LabelledPicture] = []
        for moments in cameras:
            own = labelled(moments, ask(moments, JoinedDetector(scales, None), detr))
            cut = len(own) if judging else math.floor((1 - HELD_SHARE) * len(own))
            taught.append(own[:cut])
            held += own[cut:]
        if not any(each.classes.any() for own in taught for each in own):
            raise InputError("no vehicle was found in the footage: nothing to learn")
        # A checkpoint is of use only to the run that made it.
        particulars = repr((names, len(held), models.ids, steps)).encode()
        folder = out / "training" / hashlib.sha256(particulars).hexdigest()[:12]
        candidate = tuned(net, taught, fast.input_width, steps, folder / "detector")
        verdict = judged(candidate, judging or held, site, out / SHEET_FILE)
        return [
            verdict.decided(candidate, out / "detector.onnx"),
            adapted_descriptor(
                store, fast, steps, folder / "descriptor", out / "descriptor.onnx"
            ),
        ]


def _refuse_unfit(given: Input, site_folder: Path) -> None:
    camera = given.camera
    if any(map(is_address, given.sources or [camera.located(site_folder)])):
        raise UsageError(f"{camera.id}: adapt needs files; record the stream first")
    if camera.keep != "pictures":
        raise UsageError(
            f"{camera.id}: adapt saves pictures, which `keep: {camera.keep}` forbids"
        )


def _moments(
    runs: Sequence[CameraRun], store: Store, count: int, rate_hz: float, folder: Path
) -> list[list[Moment]]:
    cameras = []
    for run in runs:
        if not run.visits:
            raise InputError(f"{run.camera.id}: none of its footage could be read")
        share = max(count // len(runs), MIN_PICTURES)
        cameras.append(take_moments(run, store, share, rate_hz, folder))
        if len(cameras[-1]) < MIN_PICTURES:
            raise InputError(
                f"{run.camera.id}: too little footage; it gives {len(cameras[-1])} "
                f"pictures, and adapt needs {MIN_PICTURES}"
            )
    return cameras

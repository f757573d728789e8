"""New lines, zones and movements for footage that is already analysed."""

import logging
from itertools import islice
from pathlib import PurePath

import yaml

from roadsight.api.arguments import PathLike, one_camera
from roadsight.errors import InputError, UsageError
from roadsight.pipeline.recount import recount
from roadsight.pipeline.site import Site, site_from
from roadsight.store import Filters, Store, open_store
from roadsight.traffic.drawing import Drawing
from roadsight.traffic.proposal import proposed

log = logging.getLogger(__name__)

MOST_PATHS = 20_000
"""A proposal looks at the first so many."""


def apply_site(store: Store, config: PathLike | Site) -> bool:
    """A stored camera takes the drawing of the site's camera that has its id, or its
    source's name. A lone camera takes that of a lone one. Returns whether any changed.
    """
    site, _ = site_from(config)
    stored = {recording.camera for recording in store.recordings()}
    named = {
        PurePath(each.source).stem: each
        for each in site.cameras
        if each.id not in stored
    }
    named |= {each.id: each for each in site.cameras}
    if len(stored) == len(site.cameras) == 1:
        named = dict.fromkeys(stored, site.cameras[0])
    if stored and not stored & named.keys():
        raise UsageError(
            f"the site has none of the store's cameras: "
            f"{', '.join(sorted(stored)):.200}"
        )
    changed = [
        recount(store, name, named[name], site.zone_of(named[name]))
        for name in sorted(stored & named.keys())
    ]
    return any(changed)


def propose(store: PathLike, camera: str | None = None) -> str:
    """A site.yaml with the movements that the camera's vehicles made, to edit."""
    with open_store(store) as opened:
        recording = one_camera(opened, camera)[-1]
        passages = opened.passages(Filters(cameras=[recording.camera]))
        moving = (each.path for each in passages if each.moved and len(each.path))
        paths = list(islice(moving, MOST_PATHS))
    drawing, made = proposed(Drawing.model_validate(recording.drawing), paths)
    if not drawing.movements:
        raise InputError(
            f"{recording.camera}: too few vehicles went from one place to another; "
            "draw a line or zone on each arm"
        )
    for movement in drawing.movements:
        log.info("%5d  %s", made[movement.name], movement.name)
    log.info(
        "%5d  of %d moving vehicles made none of them",
        len(paths) - sum(made[each.name] for each in drawing.movements),
        len(paths),
    )
    source = recording.parts[0].path if recording.parts else "${SOURCE}"
    if len(recording.parts) > 1:
        source = str(PurePath(source).parent)
    entry: dict[str, object] = {"id": recording.camera, "source": source or "${SOURCE}"}
    entry |= drawing.drawn() | recording.settings["camera"]
    entry = {key: value for key, value in entry.items() if value not in (None, [])}
    document = {"timezone": recording.timezone, "cameras": [entry]}
    return yaml.safe_dump(
        document, sort_keys=False, default_flow_style=None, allow_unicode=True
    )

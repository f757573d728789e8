"""Short builders of stored records."""

from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from roadsight.files import encode_jpeg
from roadsight.passages import Bestshot, Measures, Passage, Recording, Span
from roadsight.records import Attribute
from roadsight.traffic.drawing import Drawing

START = datetime(2026, 3, 14, 7, 0, tzinfo=UTC)
JPEG = encode_jpeg(np.full((24, 32, 3), 90, np.uint8))


def recording(camera="gate", start=START, duration_s=600, zone="UTC", **changes):
    settings = {"camera": {"ignore": [], "keep": "pictures"}, "crop_net": "net"}
    made = Recording(
        f"r{abs(hash((camera, start))):x}",
        camera,
        start,
        (),
        settings,
        zone,
        Drawing().drawn(),
        True,
        (Span(0, duration_s),),
        size=(640, 360),
        given_start=start,
    )
    return replace(made, **changes)


def unit(seed, size=32):
    vector = np.random.default_rng(seed).normal(size=size).astype(np.float32)
    return vector / np.linalg.norm(vector)


def passage(of, number, time_s=None, colour="red", body_type="suv", **changes):
    time_s = float(number) if time_s is None else time_s
    made = Passage(
        id=f"{number:06x}{of.id[1:7]}",
        revision=1,
        final=True,
        camera=of.camera,
        recording=of.id,
        recording_start=of.start,
        first_seen_s=time_s,
        last_seen_s=time_s + 0.5,
        vehicle_class="car",
        moved=True,
        attributes={
            "colour": Attribute(colour, 0.9),
            "body_type": Attribute(body_type, 0.8),
        },
        measures=Measures(),
        bestshots=(Bestshot(time_s, (1, 2, 33, 26), 0.7, {}, jpeg=JPEG),),
        path=np.array(
            [[time_s, 0.1, 0.1, 0.2, 0.2, 1], [time_s + 0.5, 0.6, 0.6, 0.8, 0.8, 1]]
        ),
        descriptor=unit(number),
        descriptor_model="net",
    )
    return replace(made, **changes)


def put(store, of, passages):
    writer = store.begin(of, [])
    writer.save(of, passages, JPEG)
    writer.commit()
    return writer

"""Pictures of made-up identities, each with its own stripes, and a store of them."""

import cv2
import numpy as np

from roadsight.files import encode_jpeg
from roadsight.passages import Bestshot
from tests.passages import passage


def striped(identity, view=0):
    """Views of an identity differ by noise alone."""
    stripes = np.random.default_rng(identity).integers(30, 225, (4, 1, 3), np.uint8)
    picture = cv2.resize(stripes, (48, 48), interpolation=cv2.INTER_NEAREST)
    noise = np.random.default_rng([identity, view]).integers(0, 25, picture.shape)
    return (picture + noise).astype(np.uint8)


def write_list(path, rows):
    path.write_text("".join(f"{','.join(map(str, row))}\n" for row in rows), "utf-8")
    return path


def listed(folder, identities=4, views=2, group=None, name="list.csv"):
    """`group` is a function of the identity."""
    rows = []
    for identity in range(identities):
        for view in range(views):
            file = f"{identity}_c{view}.jpg"
            (folder / file).write_bytes(encode_jpeg(striped(identity, view)))
            rows.append([identity, file, *([group(identity)] if group else [])])
    return write_list(folder / name, rows)


def pictured(of, number, time_s=None, **changes):
    """A passage whose two bestshots show the identity `number`."""
    shots = tuple(
        Bestshot(view, (0, 0, 48, 48), 0.7, {}, jpeg=encode_jpeg(striped(number, view)))
        for view in range(2)
    )
    return passage(of, number, time_s, bestshots=shots, **changes)

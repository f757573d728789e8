import base64
import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from roadsight.detection.subject import candidates
from roadsight.files import encode_jpeg
from tests.footage import BLUE, RED, Car, picture
from tests.passages import passage, put, recording
from tests.server.serving import Api, backend_of, ids, ok, painted_models, refusal

SCENE = picture([Car(-0.6, RED), Car(0.6, BLUE, 0.85)], 0, (640, 384))
JPEG = encode_jpeg(SCENE, 95)
PNG = cv2.imencode(".png", SCENE)[1].tobytes()


def claiming(width, height):
    """A small PNG whose header gives this size."""
    header = b"IHDR" + struct.pack(">II", width, height) + PNG[24:29]
    return PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]


def upload(api, content, **fields):
    return api.viewer.post("search", files={"image": ("a.jpg", content)}, data=fields)


def test_each_vehicle_of_a_picture_finds_its_own_passage(api, store):
    models, gate = painted_models(), recording()
    looks = {
        "red" if each.xyxy[0] > 320 else "blue": models.descriptor(each.picture)
        for each in candidates(SCENE, models.detector)
    }
    stored = {
        colour: passage(gate, n, descriptor=look, descriptor_model=models.descriptor.id)
        for n, (colour, look) in enumerate(looks.items())
    }
    put(store, gate, list(stored.values()))
    for number in (1, 2):
        found = ok(upload(api, PNG, vehicle=number))
        colour = "red" if found["vehicles"][number - 1]["xyxy"][0] > 320 else "blue"
        assert found["matches"][0]["id"] == stored[colour].id
    as_json = {"image": base64.b64encode(PNG).decode(), "vehicle": 2}
    assert ok(api.viewer.post("search", json=as_json)) == found
    sharpened = ok(upload(api, PNG, confirmed=stored["red"].id))
    assert ids(sharpened["matches"]) == [stored["blue"].id]
    assert "shows 2" in refusal(upload(api, PNG, vehicle=3), 422)
    assert len(api.audit(action="search")[0]["details"]["image_sha256"]) == 64


def test_phone_photo_is_searched_upright_and_a_dot_is_no_failure(api):
    tags, turned = Image.Exif(), io.BytesIO()
    tags[0x0112] = 6
    Image.fromarray(np.rot90(SCENE[..., ::-1])).save(turned, "JPEG", exif=tags)
    boxes = [
        sorted(each["xyxy"] for each in ok(upload(api, content))["vehicles"])
        for content in (JPEG, turned.getvalue())
    ]
    assert np.allclose(*boxes, atol=3)
    assert len(ok(upload(api, encode_jpeg(SCENE[:1, :1])))["vehicles"]) == 1


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 422, "no picture"),
        (b"%PDF-1.7 a letter", 422, "no picture"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", 422, "no picture"),
        (JPEG[:100], 422, "damaged"),
        (JPEG[: len(JPEG) // 2], 422, "damaged"),
        (PNG[: len(PNG) // 2], 422, "damaged"),
        (claiming(8000, 7000), 413, "50 megapixels"),
        (claiming(100_000, 100_000), 413, "50 megapixels"),
    ],
    ids=lambda each: len(each) if isinstance(each, bytes) else each,
)
def test_wrong_upload_is_refused_before_any_model_runs(api, content, status, cause):
    api.backend.models = None
    assert cause in refusal(upload(api, content), status)


def test_form_that_was_cut_off_is_not_taken_for_a_search_by_nothing(api):
    as_form = {"Content-Type": "multipart/form-data; boundary=x"}
    reply = api.viewer.post("search", content="--x\r\nContent", headers=as_form)
    assert "cut off" in refusal(reply, 400)


def test_huge_body_is_refused_whether_or_not_it_states_its_length(app, store, location):
    api = Api(backend_of(store, location, max_upload_mb=0.5), app)
    for size in (600_000, 2_000_000):
        assert "0.5 MB" in refusal(upload(api, bytes(size)), 413)
    as_json = {"Content-Type": "application/json"}
    for path, client in (("search", api.viewer), ("first-admin", api.nobody)):
        chunks = (b" " * 100_000 for _ in range(30))
        assert "MB" in refusal(client.post(path, content=chunks, headers=as_json), 413)

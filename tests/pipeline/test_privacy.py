"""`ignore` and `keep` limit what is ever written."""

import av
import cv2
import pytest

from roadsight import UsageError, analyze
from tests.footage import GREEN, Car, clip, crossing_times, site, stored

pytestmark = pytest.mark.usefixtures("paint_detector")
CARS = [Car(1.5, lane=0.45), Car(1.5, GREEN, lane=0.62)]
LOWER_HALF = [[0, 0.46], [1, 0.46], [1, 1], [0, 1]]


def has_green(pixels):
    blue, green, red = cv2.split(pixels.astype(int))
    return bool((green - (blue + red) / 2 > 100).any())


@pytest.mark.parametrize(("ignore", "seen"), [([], True), ([LOWER_HALF], False)])
def test_ignored_area_is_not_analysed_and_is_in_no_picture(tmp_path, ignore, seen):
    out = tmp_path / "out"
    analyze(
        clip(tmp_path / "a.mp4", CARS, 3),
        out=out,
        config=site(ignore=ignore),
        video=True,
    )
    assert len(stored(out)) == 1 + seen
    assert any(has_green(cv2.imread(str(path))) for path in out.rglob("*.jpg")) == seen
    with av.open(out / "video" / "gate.mp4") as container:
        frames = [each.to_ndarray(format="bgr24") for each in container.decode()]
    assert len(frames) == 45
    assert has_green(frames[22]) == seen


@pytest.mark.parametrize("keep", ["counts", "attributes"])
def test_stricter_keep_leaves_no_picture_or_descriptor(tmp_path, keep):
    video, out = clip(tmp_path / "a.mp4", CARS, 3), tmp_path / "out"
    analyze(video, out=out, config=site(), video=True)
    vector = stored(out)[0].descriptor.astype("<f2").tobytes()
    analyze(video, out=out, config=site(keep=keep), video=True)
    files = {path.name for path in out.rglob("*") if path.is_file()}
    assert files == {"roadsight.db", "report.html", "passages.jsonl"}
    assert vector not in (out / "roadsight.db").read_bytes()
    assert len(crossing_times(out)) == 2
    for passage in stored(out):
        assert (passage.descriptor, passage.bestshots) == (None, ())
        assert bool(passage.attributes) == (keep == "attributes")


def test_source_that_escapes_the_sites_limits_is_refused(tmp_path):
    with pytest.raises(UsageError, match="--camera"):
        analyze(["a.mp4", "b.mp4"], out=tmp_path / "out", config=site(keep="counts"))
    assert not (tmp_path / "out").exists()

from pathlib import Path

import pytest

from roadsight import InputError, Site, UsageError
from roadsight.pipeline.site import read_site
from roadsight.pipeline.sources import assign

CLEAN = """\
timezone: Europe/London
cameras:
  - id: 03601
    source: rtsp://${LOGIN}@camera.example/stream
    location: {lat: 51.5, lon: -0.12}
    lines: [{name: no, points: [[0.1, 0.6], [0.9, 0.6]]}]
    zones: []
    movements: []
    ignore: [[[0, 0], [0.2, 0], [0.2, 0.2]]]
    ground:
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "site.yaml").write_bytes(text.encode(encoding))
    return read_site(tmp_path / "site.yaml")


def test_names_stay_as_they_were_typed(tmp_path):
    [camera] = read(tmp_path, CLEAN).cameras
    assert (camera.id, camera.lines[0].name) == ("03601", "no")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("Europe/London", "europe/london  # summer time too"), "utf-8"),
        (
            CLEAN.replace("[[[0, 0]", "[{points: [[0, 0]").replace("]]]\n", "]]}]\n"),
            "utf-8",
        ),
    ],
)
def test_file_as_people_save_it_reads_the_same(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lines:", "line:", r"cameras\[0\].line: unknown setting"),
        ("0.9, 0.6", "1720, 640", "fractions of the picture"),
        ("0.9, 0.6", "0.1, 0.6", "the same"),
        ("Europe/London", "BST", "timezone = 'BST'"),
        ("zones: []", "keep: all", "keep = 'all'"),
        ("zones: []", "lines: []", "line 7: lines is given twice"),
        ("zones: []", "start: 1/2/2026", "not a time"),
        ("movements: []", "movements: [{name: a, from: no, to: b}]", "'b' is no line"),
        ("    zones", "\tzones", "line 7: .*use spaces, not tabs"),
        ("ground:", "\n  - {id: '03601', source: a}", "2 cameras are named"),
    ],
)
def test_mistake_is_named_on_one_line(tmp_path, old, new, message):
    with pytest.raises(UsageError, match=rf"site\.yaml.*{message}") as raised:
        read(tmp_path, CLEAN.replace(old, new))
    assert "\n" not in str(raised.value)


def test_login_comes_from_the_environment(tmp_path, monkeypatch):
    [camera] = read(tmp_path, CLEAN).cameras
    monkeypatch.delenv("LOGIN", raising=False)
    with pytest.raises(InputError, match="LOGIN is not set"):
        camera.located(tmp_path)
    monkeypatch.setenv("LOGIN", "me:secret")
    assert camera.located(tmp_path) == "rtsp://me:secret@camera.example/stream"


def ids(sources, site=None, camera=None):
    return [each.camera.id for each in assign(sources, camera, site or Site(), Path())]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["x/a.mp4", "x/b.mp4", "x/a.mp4"], ["a", "b"]),
        (
            ["north/cam.mp4", "south/cam.mp4", "south/b.mp4"],
            ["north_cam", "south_cam", "b"],
        ),
        (["1/x/cam.mp4", "2/x/cam.mp4"], ["1_x_cam", "2_x_cam"]),
        (["x/a.mp4", "x/a.avi"], ["a.mp4", "a.avi"]),
        (["cam/1.jpg", "cam/2.jpg"], ["cam"]),
        (["rtsp://me:pw@one/live", "rtsp://me:pw@two/live"], ["one_live", "two_live"]),
        (["rtsp://one/cam?channel=1", "rtsp://one/cam?channel=2"], ["cam_1", "cam_2"]),
    ],
)
def test_camera_ids_are_stems_told_apart(sources, expected):
    assert ids(sources) == expected


def test_source_finds_its_camera_in_the_site():
    site = Site(
        cameras=[{"id": "n", "source": "north"}, {"id": "s", "source": "s.mp4"}]
    )
    assert ids(["north/1.mp4", "north/2.mp4", "x/s.avi", "z.mp4"], site) == [
        "n",
        "s",
        "z",
    ]
    assert ids([], site) == ["n", "s"]
    with pytest.raises(UsageError, match="no camera 'e'"):
        ids(["z.mp4"], site, "e")

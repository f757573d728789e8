import json
import signal
import subprocess
import sys

import cv2
import pytest

from roadsight.simulation import Renderer, film, make_scene, make_vehicle, scripted
from tests.footage import Car, clip, recordings

SIZE = {"width": 768, "height": 432}
PASSAGE_KEYS = {
    *("id", "revision", "final", "camera", "vehicle_class", "speed_kmh", "axles"),
    *("first_seen", "last_seen", "first_seen_s", "last_seen_s"),
    *("attributes", "crossings", "bestshots"),
}


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    """A red car, then a blue van; and a scene with a view of both from elsewhere."""
    import roadsight

    folder = tmp_path_factory.mktemp("street")
    red, blue = make_vehicle(1, "hatchback", "red"), make_vehicle(2, "van", "blue")
    trips = [scripted.drive_past(red, -1), scripted.drive_past(blue, 3)]
    made = film(folder, [make_scene(trips, "kerbside", **SIZE)], duration_s=9, fps=7.5)
    roadsight.analyze(out=folder / "out", config=made.site_file)
    trips = [
        scripted.drive_past(blue, -0.3),
        scripted.drive_past(red, -0.3, eastward=False),
    ]
    scene = make_scene(trips, "kerbside", look=5, **SIZE)
    cv2.imwrite(
        str(folder / "scene.png"), Renderer(scene).frame(3.5, scene.sightings(3.5))
    )
    return folder


def colours(rows):
    return [row["attributes"]["colour"]["value"] for row in rows]


def test_passages_have_the_documented_form(street):
    rows = list(
        map(json.loads, (street / "out/passages.jsonl").read_text().splitlines())
    )
    assert colours(rows) == ["red", "blue"]
    for row in rows:
        assert row.keys() >= PASSAGE_KEYS
        assert all(
            each.keys() == {"value", "confidence"}
            for each in row["attributes"].values()
        )
        assert row["crossings"][0].keys() == {"line", "direction", "time", "time_s"}
        assert row["first_seen"].startswith("2025-06-03T08:00:0")
        assert all(
            (street / "out" / shot["image"]).exists() for shot in row["bestshots"]
        )


def test_search_by_bestshot_and_by_passage(roadsight, street):
    search = ("search", "--store", street / "out", "--json")
    [_, van], _ = roadsight(*search)
    found, said = roadsight(
        *search, "--image", street / "out" / van["bestshots"][0]["image"]
    )
    assert (found[0]["id"], "whole picture" in said) == (van["id"], True)
    assert found[0]["similarity"] > found[1]["similarity"]
    assert colours(roadsight(*search, "--passage", van["id"][:6])[0]) == ["red"]


def test_search_by_scene_says_which_vehicle_it_took(roadsight, street):
    search = (
        "search",
        "--store",
        street / "out",
        "--image",
        street / "scene.png",
        "--json",
    )
    found, said = roadsight(*search)
    assert (colours(found)[0], "vehicle 1 of 2" in said) == ("blue", True)
    assert colours(roadsight(*search, "--vehicle", 2)[0])[0] == "red"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (("--colour", "Red"), ["red"]),
        (("--colour", "red,blue", "--camera", "kerbside"), ["red", "blue"]),
        (("--body-type", "car"), ["red"]),
        (("--class", "bus"), []),
        (("--since", "2025-06-03 10:00:06"), ["blue"]),
        (("--until", "2025-06-03T08:00:03Z"), ["red"]),
        (("--until", "2025-06-03"), ["red", "blue"]),
        (("--since", "6"), ["blue"]),
    ],
)
def test_filters(roadsight, street, filters, expected):
    found, _ = roadsight("search", "--store", street / "out", *filters, "--json")
    assert colours(found) == expected


def test_detect_goes_on_past_a_bad_picture(roadsight, street, tmp_path):
    (tmp_path / "bad.jpg").write_text("not a picture")
    [found], said = roadsight(
        "detect", "bad.jpg", street / "scene.png", "--json", status=1
    )
    assert said == "error: bad.jpg: not a picture, or a damaged one\n"
    assert (found["width"], found["height"], len(found["detections"])) == (768, 432, 2)
    assert found["detections"][0].keys() == {"xyxy", "score", "class"}


def test_track_and_evaluate_on_a_mot_folder(roadsight, tmp_path):
    (tmp_path / "road").mkdir()
    rows = "".join(f"{n},1,{10 * n},50,60,40,1\n" for n in range(1, 21))
    info = "[Sequence]\nframeRate=10\nseqLength=20\nimWidth=640\nimHeight=360\n"
    for name, text in (("det.txt", rows), ("gt.txt", rows), ("seqinfo.ini", info)):
        (tmp_path / "road" / name).write_text(text)
    roadsight("track", "missing", "road", "--out", "tracks", "--step", 2, status=1)
    frames = [
        row.split(",")[0] for row in (tmp_path / "tracks/road.txt").read_text().split()
    ]
    assert frames == [str(n) for n in range(1, 21, 2)]
    [scores], _ = roadsight(
        "evaluate", "road", "--tracks", "tracks", "--step", 2, "--json"
    )
    assert scores["hota"] > 95


@pytest.mark.parametrize(
    ("command", "status", "named"),
    [
        ("analyze --out out", 2, "nothing to analyse"),
        ("analyze a.mp4", 2, "--out"),
        ("analyze a.mp4 --out out", 1, "a.mp4: No such file"),
        ("analyze ftp://cam/a --out out", 1, "the scheme"),
        ("analyze a.mp4 --out file", 1, "file: Not a directory"),
        ("analyze a.mp4 --out out --start noon", 2, "'noon' is not a time"),
        ("analyze a.mp4 --out out --detect-hz 0", 2, "detect_hz"),
        ("analyze a.mp4 --out out --detect-hz nan", 2, "detect_hz"),
        ("analyze a.mp4 --out out --config no.yaml", 2, "no.yaml: No such file"),
        ("analyze a.mp4 --out out --preset best", 2, "best"),
        ("analyze a.mp4 --out mysql://me:pw@/x", 2, "postgresql://"),
        ("search --store nowhere", 1, "nowhere: no store"),
        ("search --store STORE --colour mauve", 2, "'mauve' is no colour"),
        ("search --store STORE --camera north", 2, "no camera 'north'"),
        ("search --store STORE --passage xyz", 1, "no passage 'xyz'"),
        ("search --store STORE --image file", 1, "file: the file is empty"),
        ("search --store STORE --limit 0", 2, "limit"),
        ("detect file --min-score 2", 2, "--min-score"),
        ("evaluate .", 1, "no pictures"),
        ("simulate --out out --width 101", 2, "even"),
    ],
)
def test_mistake_gets_one_line(roadsight, street, tmp_path, command, status, named):
    (tmp_path / "file").touch()
    arguments = [
        street / "out" if each == "STORE" else each for each in command.split()
    ]
    printed, said = roadsight(*arguments, status=status)
    [line] = said.splitlines()
    assert printed == ""
    assert line.startswith("error: ")
    assert named in line


@pytest.mark.parametrize(
    "command",
    [
        *("analyze", "detect", "inspect", "search", "evaluate", "robustness", "adapt"),
        *("demo", "serve", "models reindex", "reid embed", "reid calibrate"),
        "keypoints predict",
    ],
)
def test_every_command_that_runs_models_takes_a_preset(roadsight, command):
    assert "--preset" in roadsight(*command.split(), "--help")[0]


def test_demo_ends_with_a_search_and_the_report(roadsight, tmp_path):
    printed, _ = roadsight("demo", "--duration", 1)
    assert "similarity" in printed
    assert (tmp_path / "demo/report.html").as_uri() in printed
    assert len(list((tmp_path / "demo/video").iterdir())) == 3


def test_ctrl_c_keeps_what_was_done(tmp_path):
    video = clip(tmp_path / "a.mp4", [Car(1)], 200)
    command = [sys.executable, "-m", "roadsight", "analyze", video, "--out", tmp_path]
    with subprocess.Popen(
        [*command, "--detect-hz", "15"], stderr=subprocess.PIPE
    ) as process:
        while process.poll() is None and not any(tmp_path.rglob("still.jpg")):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.1)
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate()[1]
    [recording] = recordings(tmp_path)
    assert (process.returncode, recording.complete) == (130, False)
    assert recording.duration_s > 0
    assert (tmp_path / "report.html").exists()

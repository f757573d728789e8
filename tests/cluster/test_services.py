"""A running cluster, as its operators and its clients meet it."""

import json
import signal
from datetime import UTC, datetime
from itertools import pairwise

import cv2
import grpc
import numpy as np
import psycopg
import pytest
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from roadsight_services.common.apis import APIS
from roadsight_services.common.calls import paths_of
from roadsight_services.v1 import (
    attributes_pb2,
    axles_pb2,
    detection_pb2,
    ingest_pb2,
    reid_pb2,
    tracking_pb2,
)
from roadsight_services.v1.topics_pb2 import Packets

from deploy.local.cameras import publishing, rtsp_server
from roadsight import Keeping, Site, analyze
from roadsight.detection.detector import ModelSettings
from roadsight.errors import RoadsightError
from roadsight.files import decode_jpeg, encode_jpeg
from roadsight.pipeline.models import load_descriptor
from tests.cluster.city import PASSWORD, metric, metrics_of, signed, wait_for
from tests.cluster.comparing import contents
from tests.footage import (
    BLUE,
    MIDDLE_LINE,
    Car,
    clip,
    frames,
    picture,
    recordings,
    stored,
    write,
)
from tests.journeys.city import CALIBRATION

pytestmark = pytest.mark.usefixtures("paint_detector")
TRAFFIC = [Car(1.5), Car(4, BLUE)]
JPEG = encode_jpeg(picture([Car(0)], 0))
START = "2026-03-14T07:00:00Z"


@pytest.fixture(scope="module")
def city(new_city, tmp_path_factory):
    video = clip(tmp_path_factory.mktemp("video") / "a.mp4", TRAFFIC, 6)
    model, calibrations = load_descriptor(ModelSettings()).id, video.parent
    calibration = CALIBRATION.model_copy(update={"model": model})
    (calibrations / f"{model}.json").write_text(calibration.model_dump_json())
    with new_city(link_every_s=1, upkeep_every_s=2) as made:
        made.variables["ROADSIGHT_CALIBRATIONS"] = str(calibrations)
        made.start(CAMERA_LOGIN=f"viewer:{PASSWORD}")
        made.put(
            {"id": "gate", "source": video, "lines": [MIDDLE_LINE], "start": START}
        )
        made.wait_until_stored("gate")
        yield made


def passages_of(city, camera):
    return [each for each in stored(city.store) if each.camera == camera]


def recordings_of(city, camera):
    return [each for each in recordings(city.store) if each.camera == camera]


def rows(city, query):
    with psycopg.connect(city.store) as connection:
        return connection.execute(query).fetchall()


def test_every_service_has_reflection_metrics_and_json_logs(city):
    for name, replica in city.replicas.items():
        with grpc.insecure_channel(replica.address) as channel:
            listed = ProtoReflectionDescriptorDatabase(channel).get_services()
        assert {APIS[name].full_name, "grpc.health.v1.Health"} <= set(listed)
        assert metric(replica, "roadsight_ready") == 1
        lines = replica.log.read_text().splitlines()
        assert {json.loads(line)["service"] for line in lines} == {name}
    assert metric(city.replicas["reid"], "roadsight_passages_total", camera="gate") == 2
    assert city.command("status").returncode == 0


def test_pictures_are_answered_through_the_gateway(city):
    [found] = city.call(detection_pb2.DetectRequest(picture=JPEG)).detections
    assert found.xyxy == pytest.approx(Car(0).box(0) * [320, 192, 320, 192], abs=2)
    assert (
        "colour" in city.call(attributes_pb2.DescribeRequest(picture=JPEG)).attributes
    )
    assert city.call(axles_pb2.CountAxlesRequest(picture=JPEG)).axles.reason


def test_callers_own_boxes_are_tracked(city):
    request = tracking_pb2.TrackBoxesRequest(width=640, height=360)
    for step in range(20):
        frame = request.frames.add(time_s=step / 10)
        for top in (50, 200):
            box = [10 * step, top, 10 * step + 60, top + 40]
            frame.detections.add(xyxy=box, score=0.9, vehicle_class="car")
    assert [each.track_id for each in city.call(request).sightings] == [1, 2] * 20


def test_passage_is_found_by_its_picture_and_by_filters(city):
    red, blue = passages_of(city, "gate")
    only_gate = reid_pb2.Filters(cameras=["gate"])
    got = city.call(reid_pb2.GetPassageRequest(id=blue.id)).passage
    assert (got.measures.crossings[0].line, got.HasField("descriptor")) == (
        "middle",
        False,
    )
    jpeg = city.call(reid_pb2.GetPictureRequest(image=got.bestshots[0].image)).jpeg
    assert decode_jpeg(jpeg).mean(axis=(0, 1)).argmax() == 0
    like = city.call(reid_pb2.SearchRequest(picture=jpeg, filters=only_gate)).matches
    assert [each.passage.id for each in like] == [blue.id, red.id]
    only_gate.until.FromDatetime(datetime(2026, 3, 14, 7, 0, 2, tzinfo=UTC))
    early = city.call(reid_pb2.SearchRequest(filters=only_gate)).matches
    assert [each.passage.id for each in early] == [red.id]


def test_journeys_are_linked_while_it_runs(city, tmp_path):
    random = np.random.default_rng(0)
    paints = cv2.cvtColor(
        np.uint8([[(hue, 230, 220) for hue in range(0, 180, 22)]]), cv2.COLOR_HSV2BGR
    )[0]
    times_s = np.cumsum(random.uniform(2, 4, len(paints)))
    cars = [
        Car(time_s, tuple(paint))
        for time_s, paint in zip(times_s, paints.tolist(), strict=True)
    ]
    video = clip(tmp_path / "a.mp4", cars, times_s[-1] + 2)
    for camera, start, lat in (
        ("east", "08:00:00", 51.5),
        ("west", "08:00:40", 51.504),
    ):
        place = {"start": f"2026-03-15T{start}Z", "location": {"lat": lat, "lon": 0}}
        city.put({"id": camera, "source": video} | place)
    city.wait_until_stored("east", "west")
    request = reid_pb2.ListJourneysRequest(cameras=["west"])
    [link, *_] = wait_for(lambda: city.call(request).journeys, 30)[0].links
    assert (link.earlier_camera, link.later_camera) == ("east", "west")
    assert link.later_epoch_s - link.earlier_epoch_s == pytest.approx(40, abs=0.1)


def camera_request(**settings):
    return ingest_pb2.PutCameraRequest(settings=json.dumps({"id": "x"} | settings))


@pytest.mark.parametrize(
    ("call", "code", "cause"),
    [
        (detection_pb2.DetectRequest(), "INVALID_ARGUMENT", "no picture"),
        (
            detection_pb2.DetectRequest(picture=JPEG, min_score=2),
            "INVALID_ARGUMENT",
            "0 to 1",
        ),
        (
            axles_pb2.CountAxlesRequest(picture=b"text"),
            "INVALID_ARGUMENT",
            "no picture",
        ),
        (
            tracking_pb2.TrackBoxesRequest(width=9, height=9, frames=[{}, {}]),
            "INVALID_ARGUMENT",
            "rise",
        ),
        (reid_pb2.SearchRequest(limit=5000), "INVALID_ARGUMENT", "1000"),
        (
            reid_pb2.SearchRequest(filters={"colours": ["tartan"]}),
            "INVALID_ARGUMENT",
            "tartan",
        ),
        (
            reid_pb2.SearchRequest(filters={"since": {"seconds": 2**60}}),
            "INVALID_ARGUMENT",
            "years",
        ),
        (
            reid_pb2.SearchRequest(filters={"makes": ["a\0b"]}),
            "INVALID_ARGUMENT",
            "NUL",
        ),
        (reid_pb2.GetPassageRequest(id=""), "NOT_FOUND", "no passage"),
        (reid_pb2.GetPictureRequest(image="../secret"), "NOT_FOUND", "no picture"),
        (ingest_pb2.RemoveCameraRequest(id="nobody"), "NOT_FOUND", "nobody"),
        (
            ingest_pb2.PutCameraRequest(settings=f'{{"{PASSWORD}'),
            "INVALID_ARGUMENT",
            "no JSON object",
        ),
        (camera_request(source="a", line=[]), "INVALID_ARGUMENT", "line: unknown"),
        (camera_request(source="a", start="soon"), "INVALID_ARGUMENT", "soon"),
        (camera_request(source="gopher://127.0.0.1/a"), "INVALID_ARGUMENT", "scheme"),
        (
            camera_request(source="${ROADSIGHT_STORE}"),
            "INVALID_ARGUMENT",
            "may not use",
        ),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_wrong_request_gets_a_status_that_names_the_cause(city, call, code, cause):
    with pytest.raises(grpc.RpcError) as caught:
        # The gateway refuses more cameras than ingest does.
        is_camera = isinstance(call, ingest_pb2.PutCameraRequest)
        (city.ingest.PutCamera if is_camera else city.call)(call)
    assert caught.value.code().name == code
    assert cause in caught.value.details()


def test_bytes_that_are_no_request_are_refused_by_every_method(city):
    for path in (path for api in APIS.values() for path in paths_of(api)):
        with pytest.raises(grpc.RpcError) as caught:
            city.gateway.unary_unary(path)(b"\xff\xff\xff", metadata=signed(city.key))
        assert caught.value.code().name == "INVALID_ARGUMENT"


def test_malformed_messages_become_dead_letters_and_the_services_go_on(city, tmp_path):
    topics = ("packets", "detections", "tracks", "described", "finished")
    for topic in topics:
        for value in (b"\xff\xff\xff", b""):
            city.publish(topic, b"after", value)
    city.put({"id": "after", "source": clip(tmp_path / "a.mp4", TRAFFIC, 6)})
    city.wait_until_stored("after")
    assert len(passages_of(city, "after")) == 2

    def listed():
        lines = city.command("dead-letters", "list", "--json").stdout.splitlines()
        return sorted(json.loads(line)["topic"] for line in lines)

    assert listed() == sorted(topics * 2)
    assert "6 replayed; 4 passed over" in city.command("dead-letters", "replay").stderr
    wait_for(lambda: len(city.messages("dead-letters")) == 16)
    assert listed() == sorted(topics[2:] * 2)


def test_message_over_the_brokers_limit_goes_in_parts(city, tmp_path):
    (tmp_path / "cam").mkdir()
    for index, pixels in enumerate(frames([Car(0.6)], 1.2, fps=5, size=(960, 576))):
        cv2.imwrite(str(tmp_path / "cam" / f"{index}.bmp"), pixels)
    assert (tmp_path / "cam" / "0.bmp").stat().st_size > 1.5 * 2**20
    camera = {"id": "large", "source": str(tmp_path / "cam")}
    city.put(camera)
    analyze(out=tmp_path / "one", config=Site(cameras=[camera]))
    city.wait_until_stored("large")
    assert len(passages_of(city, "large")) == 1
    assert contents(city.store, "large") == contents(tmp_path / "one", "large")


def test_send_that_is_refused_for_its_size_is_an_error(city):
    with pytest.raises(RoadsightError, match="MessageSizeTooLarge"):
        city.publish("passages", b"gate", bytes(2_000_000))


def test_file_that_was_cut_short_by_a_change_is_analysed_again_once(city, tmp_path):
    cars = [Car(time_s) for time_s in range(2, 120, 4)]
    camera = {"id": "changed", "source": str(clip(tmp_path / "a.mp4", cars, 120))}
    city.put(camera)
    wait_for(lambda: passages_of(city, "changed"))
    detection, runs = city.replicas["detection"].process, "TABLE cluster.runs"
    detection.send_signal(signal.SIGSTOP)
    try:
        before = rows(city, runs)
        city.put({"id": "changed", "lines": [MIDDLE_LINE]})
        wait_for(lambda: rows(city, runs) != before)
        assert not recordings_of(city, "changed")[0].complete
    finally:
        detection.send_signal(signal.SIGCONT)
    camera["lines"] = [MIDDLE_LINE]
    analyze(out=tmp_path / "one", config=Site(cameras=[camera]))
    city.wait_until_stored("changed")
    assert contents(city.store, "changed") == contents(tmp_path / "one", "changed")


def test_missing_file_is_named_in_the_list_of_cameras(city, tmp_path):
    site_file = tmp_path / "site.yaml"
    site_file.write_text("cameras: [{id: lost, source: lost.mp4}]")
    assert city.command("cameras", "put", site_file).returncode == 0
    wait_for(lambda: city.cameras()["lost"].state == "failed")
    assert (
        f"{tmp_path}/lost.mp4: No such file" in city.command("cameras", "list").stdout
    )
    assert city.command("cameras", "remove", "lost").returncode == 0
    assert "lost" not in city.cameras()


def test_restart_of_ingest_puts_only_what_the_sites_file_has_changed(city, tmp_path):
    def restart_with(*sources):
        cameras = [{"id": name, "source": source} for name, source in sources]
        (tmp_path / "site.yaml").write_text(json.dumps({"cameras": cameras}))
        replica = city.replica("ingest", ROADSIGHT_CONFIG=str(tmp_path / "site.yaml"))
        replica.wait_until()
        replica.stop()

    restart_with(("drawn", "a.mp4"), ("removed", "b.mp4"), ("moved", "c.mp4"))
    city.put({"id": "drawn", "lines": [MIDDLE_LINE]})
    city.remove("removed")
    restart_with(("drawn", "a.mp4"), ("removed", "b.mp4"), ("moved", "d.mp4"))
    settings = {
        name: json.loads(each.settings) for name, each in city.cameras().items()
    }
    assert (settings["drawn"]["source"], len(settings["drawn"]["lines"])) == (
        "a.mp4",
        1,
    )
    assert (settings["moved"]["source"], "removed" in settings) == ("d.mp4", False)
    with pytest.raises(grpc.RpcError, match="needs a source"):
        city.put({"id": "removed", "lines": []})


def test_live_cameras_are_shared_taken_over_changed_and_removed(city, tmp_path):
    names, options = ("live1", "live2", "live3"), {"preset": "ultrafast", "g": "4"}
    car = Car(2, widths_a_second=0.3)
    video = write(tmp_path / "a.mp4", frames([car], 6, fps=4), fps=4, options=options)
    for name in city.cameras():
        city.remove(name)

    def counted(name):
        return {each.recording for each in passages_of(city, name) if each.crossings}

    def relaying():
        cameras = city.cameras()
        return sorted(
            cameras[name].replica for name in names if cameras[name].state == "relaying"
        )

    with rtsp_server(tmp_path, PASSWORD) as server, publishing(video, server.port):
        logins = [f"viewer:{PASSWORD}", "${CAMERA_LOGIN}", "${CAMERA_LOGIN}"]
        cameras = [
            {
                "id": name,
                "source": f"rtsp://{login}@{server.address}/cam",
                "lines": [MIDDLE_LINE],
            }
            for name, login in zip(names, logins, strict=True)
        ]
        wrong = {
            "id": "wrong",
            "source": f"rtsp://nobody:{PASSWORD}@{server.address}/cam",
        }
        replies = [city.put(camera) for camera in (*cameras, wrong)]
        wait_for(lambda: len(relaying()) == 3)
        shut_out(city, "live2")
        second = city.replica("ingest", CAMERA_LOGIN=f"viewer:{PASSWORD}")
        wait_for(lambda: len(relaying()) == 3 and len(set(relaying())) == 2)
        wait_for(lambda: "401" in city.cameras()["wrong"].problem)
        wait_for(lambda: all(map(counted, names)))
        second.stop(signal.SIGKILL)
        wait_for(lambda: len(relaying()) == 3 and len(set(relaying())) == 1)
        city.put({"id": "live1", "lines": [MIDDLE_LINE | {"name": "renamed"}]})
        changed_at = datetime.now(UTC)
        wait_for(
            lambda: any(
                each.crossings and each.recording_start > changed_at
                for each in passages_of(city, "live1")
            )
        )
        assert [
            each.line for one in passages_of(city, "live1") for each in one.crossings
        ][-1] == "renamed"
        replies += city.cameras().values()
        for name in (*names, "wrong"):
            city.remove(name)
        wait_for(
            lambda: all(
                each.complete for name in names for each in recordings_of(city, name)
            )
        )
    for name in names:
        passages = passages_of(city, name)
        assert all(each.final for each in passages)
        times = sorted(
            one.time_at(each.time_s) for one in passages for each in one.crossings
        )
        assert all(
            (after - before).total_seconds() > 1 for before, after in pairwise(times)
        )
    assert_no_password(city, replies)
    wait_for(lambda: not metric(city.replicas["ingest"], "roadsight_camera_state"))
    assert "roadsight_delay_seconds{" not in metrics_of(city.replicas["detection"])


def shut_out(city, camera):
    """As a replica would that had lost its lease. The camera must come back."""
    [(epoch,)] = rows(city, "SELECT nextval('cluster.epochs')")
    ending = Packets(origin={"camera": camera, "run": epoch << 24})
    city.publish("packets", camera.encode(), ending.SerializeToString())
    query = f"SELECT camera FROM roadsight.recordings WHERE run >> 24 > {epoch}"
    wait_for(lambda: (camera,) in rows(city, query))


def assert_no_password(city, replies):
    topics = ("packets", "detections", "tracks", "finished", "passages", "dead-letters")
    messages = b"".join(value for topic in topics for value in city.messages(topic))
    texts = [city.logs(), *map(str, replies), *map(metrics_of, city.replicas.values())]
    assert PASSWORD not in "".join([*texts, str(recordings(city.store))])
    assert PASSWORD.encode() not in messages


def test_inference_slower_than_the_poll_interval_causes_no_rebalancing(city, tmp_path):
    camera = {"id": "slow", "source": str(clip(tmp_path / "a.mp4", [Car(0.5)], 1))}
    city.replicas["detection"].stop()
    city.start("detection", PAINT_DELAY_S="1", ROADSIGHT_KAFKA_POLL_INTERVAL_S="6")
    before = metric(city.replicas["detection"], "roadsight_rebalances_total")
    city.put(camera)
    city.wait_until_stored("slow")
    assert metric(
        city.replicas["detection"], "roadsight_message_seconds_bucket", le="5.0"
    ) < metric(city.replicas["detection"], "roadsight_message_seconds_count")
    assert metric(city.replicas["detection"], "roadsight_rebalances_total") == before
    assert len(passages_of(city, "slow")) == 1


def test_retention_is_applied_while_it_runs_and_spares_what_is_held(city):
    held, _ = passages_of(city, "gate")
    Keeping(city.store).hold(held.id)
    Keeping(city.store).retention(passages="1d")
    wait_for(lambda: passages_of(city, "gate") == [held])

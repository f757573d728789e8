import json
import re

import grpc
import httpx2
import pytest
from roadsight_services.common.apis import APIS
from roadsight_services.common.calls import paths_of
from roadsight_services.v1 import gateway_pb2, ingest_pb2, reid_pb2

from deploy.local.programs import HOST, free_ports
from roadsight import Keys, open_store
from roadsight.store.key_rows import ROLES
from tests.cluster.city import PASSWORD, metric, signed
from tests.footage import MIDDLE_LINE
from tests.journeys.city import fill, three_cameras
from tests.passages import JPEG
from tests.server.serving import bearer, ids, ok, refusal
from tests.server.test_uploads import claiming


@pytest.fixture(scope="module")
def city(new_city):
    with new_city() as city:
        with open_store(city.store, create=True) as store:
            fill(store, three_cameras(), vehicles=10)
        yield city.start("gateway", "ingest", "reid")


@pytest.fixture(scope="module")
def http(city):
    """As the admin that the link in the gateway's log makes."""
    address, token = re.search(r"(http://\S+)/#/welcome/(\w+)", city.logs()).groups()
    with httpx2.Client(base_url=f"{address}/v1", trust_env=False, timeout=60) as client:
        made = ok(client.post("first-admin", json={"token": token, "name": "A"}), 201)
        client.headers.update(bearer(made["key"]))
        yield client


pytestmark = pytest.mark.usefixtures("http")


def refused(city, request):
    with pytest.raises(grpc.RpcError) as caught:
        city.call(request)
    return f"{caught.value.code().name}: {caught.value.details()}"


def test_every_method_needs_a_working_key_of_its_role(city):
    keys = {role: Keys(city.store).create(role, role) for role in ROLES}

    def code(path, metadata):
        try:
            city.gateway.unary_unary(path)(b"\xff", metadata=metadata, timeout=60)
        except grpc.RpcError as error:
            return error.code().name

    paths = [path for api in APIS.values() for path in paths_of(api)]
    assert len(paths) > 12
    for path in paths:
        least = 0 if "GetStatus" in path else 2 if "Ingest" in path else 1
        assert code(path, []) == code(path, signed("rs_wrong")) == "UNAUTHENTICATED"
        for role in ROLES[:least]:
            assert code(path, signed(keys[role])) == "PERMISSION_DENIED", path
        assert code(path, signed(keys[ROLES[least]])) == "INVALID_ARGUMENT", path


def test_search_over_grpc_is_that_over_http_and_both_are_logged(city, http):
    asked = {"passage": ["0007a"], "near": [0, 5, 1500], "limit": 4}
    for _ in range(2):
        by_http = ok(http.post("search", json=asked))
        by_grpc = city.call(gateway_pb2.SearchPassagesRequest(**asked))
        assert [(each.passage.id, each.similarity) for each in by_grpc.matches] == [
            (each["id"], each["similarity"]) for each in by_http["matches"]
        ]
        assert not by_grpc.matches[0].passage.HasField("descriptor")
        assert by_grpc.next_cursor == by_http["next_cursor"]
        asked["cursor"] = by_grpc.next_cursor
    passed_on = city.call(reid_pb2.SearchRequest(passage="0007a", limit=2)).matches
    last, second, third, *_ = ok(http.get("audit?action=search"))["entries"]
    assert (last["name"], last["address"]) == ("tests", HOST)
    assert last["passages"] == [each.passage.id for each in passed_on]
    assert (
        second["passages"] == third["passages"] == ["0007a", *ids(by_http["matches"])]
    )
    assert (
        metric(
            city.replicas["gateway"], "roadsight_http_seconds_count", route="/v1/search"
        )
        == 2
    )


def test_pictures_are_measured_before_they_are_passed_on(city, http):
    huge = claiming(9000, 9000)
    assert "megapixels" in refused(city, reid_pb2.SearchRequest(picture=huge))
    assert "megapixels" in refused(city, gateway_pb2.SearchPassagesRequest(image=huge))
    # It was described, and by another model than these passages were.
    assert "reindex" in refusal(http.post("search", files={"image": JPEG}), 409)


def test_cameras_go_to_ingest_and_name_no_file(city, http, tmp_path):
    file = {"id": "gate", "source": str(tmp_path / "a.mp4")}
    assert "cannot be a file" in refusal(http.post("cameras", json=file), 422)
    put = ingest_pb2.PutCameraRequest(settings=json.dumps(file))
    assert "INVALID_ARGUMENT: a camera that is added here" in refused(city, put)

    [unused] = free_ports(1)
    camera = {"id": "gate", "source": f"rtsp://viewer:{PASSWORD}@{HOST}:{unused}/a"}
    assert PASSWORD not in str(ok(http.post("cameras", json=camera), 201))
    drawn = ok(http.put("cameras/gate/drawing", json={"lines": [MIDDLE_LINE]}))
    assert drawn["drawing"]["lines"] == [MIDDLE_LINE]
    assert json.loads(city.cameras()["gate"].settings)["lines"] == [MIDDLE_LINE]
    ok(http.delete("cameras/gate"), 204)
    assert city.cameras() == {}

    city.replicas["ingest"].stop()
    listed = ok(http.get("cameras"))
    assert ids(listed["cameras"]) == ["a", "b", "c"]
    assert "not known" in listed["warnings"][0]
    assert "ingest" in refusal(http.put("cameras/a/drawing", json={}), 503)
    assert PASSWORD not in city.logs() + str(ok(http.get("audit")))

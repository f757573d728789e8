"""The image is built and the Compose project is run with its demo cameras; then an
operator looks at it, backs it up and stops it. The tests go in order."""

import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.request import Request

import pytest
import yaml
from roadsight_services.common.settings import SERVICE_NAMES

from deploy.local.programs import ROOT
from tests.cluster.city import wait_for
from tests.cluster.comparing import contents
from tests.deploy import grafana, image
from tests.deploy.backup import restored_copy
from tests.deploy.containers import Containers
from tests.deploy.project import Project
from tests.deploy.tools import web_client

CAMERAS = ["gantry", "junction", "kerbside"]
SMALL_DEMO = {
    "DEMO_SECONDS": 20,
    "DEMO_WIDTH": 640,
    "DEMO_HEIGHT": 360,
    "PARTITIONS": 2,
    "TRITON_INSTANCES": 1,
}
PATIENCE_S = 400
ANY_LINK = "0.5"
"""In so short a loop, each vehicle has itself for a rival."""


@pytest.fixture(scope="module")
def containers(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project")).set_up(**SMALL_DEMO)
    built = tmp_path_factory.mktemp("image")
    with Containers(project, image.build(built)) as running:
        yield running.up()
    shutil.rmtree(built)


@pytest.fixture(scope="module")
def store(containers):
    return containers.variables("gateway")["ROADSIGHT_STORE"]


@pytest.fixture(scope="module")
def prometheus(containers):
    return f"{containers.hosts['prometheus']}:9090"


@pytest.fixture(scope="module")
def grafanas_login(containers):
    path = ROOT / "deploy/grafana/provisioning/datasources/roadsight.yml"
    _, source = yaml.safe_load(path.read_text())["datasources"]
    variable = source["secureJsonData"]["password"].removeprefix("$")
    login = f"{source['user']}:{containers.grafana['environment'][variable]}"
    place = f"{source['url']}/{source['jsonData']['database']}"
    return containers.local("gateway", f"postgresql://{login}@{place}")


def said(containers, *command):
    done = containers.execute("gateway", *command)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_services_are_ready_and_prometheus_reaches_each(containers, prometheus):
    said(containers, "roadsight-service", "status")

    def stages_up():
        found = grafana.prometheus_reply(prometheus, "query", query="up == 1")
        return {each["metric"]["stage"] for each in found["result"]}

    wait_for(lambda: stages_up() == {*SERVICE_NAMES, "triton"})


def test_new_key_finds_the_demos_vehicles_over_http(containers, store):
    assert "first admin" in containers.programs["gateway"].log.read_text()
    creating = "roadsight", "keys", "create", "--store", store, "--role", "viewer", "a"
    headers = {"Authorization": f"Bearer {said(containers, *creating).strip()}"}
    url = f"http://{containers.hosts['gateway']}:8080/v1/passages"

    def cameras_in_reply():
        with web_client().open(Request(url, headers=headers), timeout=60) as reply:
            text = reply.read().decode()
        time.sleep(2)
        return [camera for camera in CAMERAS if f'"{camera}"' in text]

    wait_for(lambda: cameras_in_reply() == CAMERAS, PATIENCE_S)


def test_every_dashboard_query_returns_data(containers, prometheus, grafanas_login):
    since = datetime.now(UTC) - timedelta(hours=1)

    def answers(target):
        if "expr" in target:
            return grafana.promql_values(prometheus, target["expr"], CAMERAS)
        rows = grafana.sql_rows(
            grafanas_login, target["rawSql"], CAMERAS, since, probability=ANY_LINK
        )
        return [row for row in rows if None not in row]

    def wait_for_data(names):
        ends_at = time.monotonic() + PATIENCE_S
        while names := {each for each in names if not answers(grafana.TARGETS[each])}:
            assert time.monotonic() < ends_at, f"no data for {names}"
            time.sleep(1)

    of_gaps = {"Cameras: Gaps, A", "Cameras: Minutes missing, A"}
    wait_for_data(grafana.TARGETS.keys() - of_gaps)
    containers.programs["demo-cameras"].stop()
    down = grafana.TARGETS["Cameras: Down, A"]
    wait_for(lambda: answers(down) == [len(CAMERAS)])
    containers.programs["demo-cameras"].launch()
    wait_for_data(of_gaps)


def test_dashboards_variables_have_choices(prometheus, grafanas_login):
    queries = {
        each["name"]: each["query"]
        for dashboard in grafana.DASHBOARDS
        for each in dashboard["templating"]["list"]
        if each["type"] == "query"
    }
    rows = grafana.sql_rows(
        grafanas_login, queries.pop("camera"), [], datetime.now(UTC)
    )
    assert sorted(camera for (camera,) in rows) == CAMERAS
    series, label = queries.pop("namespace")[len("label_values(") : -1].split(", ")
    path = f"label/{label}/values"
    assert grafana.prometheus_reply(prometheus, path, **{"match[]": series})
    assert queries == {}


def test_alerts_are_evaluated_and_miss_no_service(prometheus):
    groups = grafana.prometheus_reply(prometheus, "rules")["groups"]
    rules = [rule for group in groups for rule in group["rules"]]
    assert {rule["health"] for rule in rules} == {"ok"}
    [down] = (each for each in rules if each["name"] == "RoadsightServiceDown")
    assert down["state"] == "inactive"


def test_services_stop_cleanly_and_their_health_checks_then_fail(containers):
    programs = [containers.programs[name] for name in SERVICE_NAMES]
    for program in programs:
        program.process.terminate()
    assert [program.process.wait(120) for program in programs] == [0] * len(programs)
    assert not containers.is_healthy("reid")


def test_backup_restored_to_an_empty_database_gives_the_same_answers(
    containers, store, tmp_path
):
    def answers(url):
        held = {camera: contents(url, camera) for camera in CAMERAS}
        like = held["gantry"][1][0][0].id
        commands = (
            ("search", "--passage", like),
            ("counts",),
            ("journeys", "--min-probability", ANY_LINK),
        )
        printed = [
            said(containers, "roadsight", *each, "--json", "--store", url)
            for each in commands
        ]
        assert all(printed), printed
        return held, printed

    before = answers(store)
    pictures = Path(containers.variables("gateway")["ROADSIGHT_PICTURES"])
    restored = restored_copy(store, containers.programs["postgres"], tmp_path)
    shutil.move(pictures, tmp_path / "pictures")
    moved = "--store", restored, "--pictures", tmp_path / "pictures"
    said(containers, "roadsight", "store", "create", *moved)
    assert answers(restored) == before

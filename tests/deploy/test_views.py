"""`migrate`, and the figures that dashboards get from a store of known content."""

import os
import shutil
from collections import Counter
from datetime import datetime, timedelta

import psycopg
import pytest
from roadsight_services.common.dashboards import ROLE

import roadsight
from deploy.grafana.files import FOLDER, texts
from deploy.local.programs import HOST, free_ports
from deploy.local.replicas import COMMAND
from deploy.local.servers import Postgres, broker
from roadsight.passages import Axles, Crossing, Measures, Span, Turn
from roadsight.reid.links import Link
from roadsight.reid.routes import DEFAULT_MIN_PROBABILITY
from roadsight.traffic.drawing import Drawing
from tests.cluster.city import PASSWORD
from tests.deploy import grafana
from tests.deploy.tools import attempt
from tests.footage import MIDDLE_LINE
from tests.passages import START, passage, put, recording

READERS_PASSWORD = "it's 100% odd"
AWKWARD = "O'Connell St (north)"
HOUR = timedelta(hours=1)
LATER_S = 60 * 86_400
"""More milliseconds than 32 bits hold."""


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    folder = tmp_path_factory.mktemp("postgres")
    with Postgres(folder, PASSWORD, fsync="off", log_statement="ddl") as server:
        yield server
    shutil.rmtree((folder / "postgres").resolve())


def migrate(store, kafka, *options):
    variables = {
        "ROADSIGHT_STORE": store,
        "ROADSIGHT_KAFKA": kafka,
        "ROADSIGHT_DASHBOARD_PASSWORD": READERS_PASSWORD,
    }
    return attempt(*COMMAND, "migrate", *options, env=os.environ | variables)


def vehicle(of, number, time_s, speed_kmh=None, **changes):
    crossing = Crossing("middle", "forward", time_s + 0.4)
    turn = Turn(None, "middle", None, time_s)
    measures = Measures((crossing,), turn, speed_kmh)
    return passage(of, number, time_s, measures=measures, **changes)


@pytest.fixture(scope="module")
def store(postgres, tmp_path_factory):
    """Migrated, filled and migrated again."""
    url, drawing = postgres.new_database(), Drawing(lines=[MIDDLE_LINE]).drawn()
    spans = Span(0, 600), Span(600, 900, "shed"), Span(900, 1200)
    first = recording(AWKWARD, coverage=spans, drawing=drawing)
    second = recording(AWKWARD, START + HOUR / 2, 900, drawing=drawing)
    long = recording("long", duration_s=LATER_S + 60, drawing=drawing)
    undated = recording("undated", None, drawing=drawing)
    cars = [vehicle(first, each, 5.9 * each, each) for each in range(1, 101)]
    trucks = [
        vehicle(second, each, 59.8, vehicle_class="truck", axles=Axles(count))
        for each, count in enumerate((2, 5, 5, None))
    ]
    minute = int(START.timestamp() // 60)
    links = [
        Link(minute, "a", f"{each}", AWKWARD, "long", 0, each, "car", "car", sure)
        for each, sure in {
            10: DEFAULT_MIN_PROBABILITY,
            20: 0.95,
            90: 0.8,
            500: 0.59,
        }.items()
    ]
    with broker(tmp_path_factory.mktemp("broker")) as kafka:
        assert migrate(url, kafka.address).returncode == 0
        with roadsight.open_store(url) as opened:
            put(opened, first, [*cars, passage(first, 200, moved=False)])
            put(opened, second, trucks)
            put(opened, long, [vehicle(long, 1, LATER_S)])
            put(opened, undated, [vehicle(undated, 1, 1)])
            opened.replace_links(minute, minute, links)
        assert migrate(url, kafka.address).returncode == 0
    return url


@pytest.fixture(scope="module")
def reader(store):
    return psycopg.conninfo.make_conninfo(store, user=ROLE, password=READERS_PASSWORD)


def rows(url, query):
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchall()


def test_crossings_equal_the_counts_of_the_command(store, reader):
    counted = Counter()
    for row in roadsight.counts(store, camera=AWKWARD, bin="1m"):
        start = datetime.fromisoformat(row["start"])
        counted[start, row["direction"], row["vehicle_class"]] += row["count"] or 0
    query = """SELECT time, direction, vehicle_class, vehicles FROM dashboards.crossings
        WHERE camera <> 'long'"""
    assert {tuple(key): count for *key, count in rows(reader, query)} == +counted
    assert counted.total() == 104


def test_crossing_late_in_a_long_recording_keeps_its_time(reader):
    query = "SELECT time FROM dashboards.crossings WHERE camera = 'long'"
    assert rows(reader, query) == [(START + timedelta(seconds=LATER_S),)]


@pytest.mark.parametrize(
    ("panel", "expected"),
    [
        ("Traffic: Passages", [(104,)]),
        ("Traffic: Classes", [("car", 100), ("truck", 4)]),
        ("Traffic: Mean speed", [(50.5,)]),
        ("Traffic: Speed by camera", [(AWKWARD, 100, 50, 85)]),
        ("Traffic: Turning movements", [(AWKWARD, "unassigned", 104)]),
        (
            "Traffic: Axles of trucks and buses",
            [("2", 1), ("5", 2), ("not counted", 1)],
        ),
        ("Traffic: Travel time by pair of cameras", [(AWKWARD, "long", 3, 20, 90)]),
        ("Traffic: Coverage", [(0.5,)]),
        (
            "Traffic: Coverage by bin",
            [
                (START + HOUR / 4 * index, "analysed", pytest.approx(share))
                for index, share in enumerate((2 / 3, 1 / 3, 1, 0, 0))
            ],
        ),
        (
            "Cameras: Minutes missing",
            [(AWKWARD, "no recording", 10), (AWKWARD, "shed", 5)],
        ),
    ],
)
def test_panel_shows_the_right_figures(reader, panel, expected):
    query = grafana.TARGETS[f"{panel}, A"]["rawSql"]
    found = grafana.sql_rows(
        reader, query, [AWKWARD], START, START + HOUR, bin="15 minutes"
    )
    assert found == expected


def test_every_query_runs_with_no_camera_chosen(reader):
    for target in grafana.TARGETS.values():
        if "rawSql" in target:
            found = grafana.sql_rows(reader, target["rawSql"], [], START, START + HOUR)
            assert all(row[-1] is None for row in found)


@pytest.mark.parametrize(
    "table", ["passages", "pictures", "descriptors", "links", "unpacked_events"]
)
def test_reader_sees_no_single_vehicle(reader, table):
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        rows(reader, f"SELECT * FROM roadsight.{table}")


def test_readers_password_is_not_in_the_servers_log(store, postgres):
    log = postgres.log.read_text()
    assert f"ALTER ROLE {ROLE} PASSWORD" in log
    assert "100% odd" not in log


def test_migrate_gives_up_on_a_missing_server_and_names_it(store):
    [port] = free_ports(1)
    done = migrate(store, f"{HOST}:{port}", "--wait=3")
    assert done.returncode == 1
    assert "waiting for Kafka" in done.stderr
    assert PASSWORD not in done.stderr


def test_files_are_what_make_dashboards_writes():
    assert {path.name: path.read_text() for path in FOLDER.iterdir()} == texts()

"""Footage, Triton, the undisturbed run, and the table that the drills end with."""

import pytest
from roadsight_services.common.triton_repository import Serving, graphs_of, write_model

from deploy.local.servers import Triton
from roadsight.detection.detector import ModelSettings
from roadsight.files import read_yaml
from roadsight.simulation import simulate
from tests.cluster.conftest import postgres, valkey  # noqa: F401
from tests.drills.drill import CAUGHT_UP_WITHIN_S, FOOTAGE_S


@pytest.fixture(scope="session")
def cameras(tmp_path_factory):
    """Small and slow, so that each drill is over in seconds."""
    folder = tmp_path_factory.mktemp("footage")
    simulate(folder, cameras=2, duration_s=FOOTAGE_S, fps=4, width=320, height=180)
    listed = read_yaml(folder / "site.yaml")["cameras"]
    return [each | {"source": str(folder / each["source"])} for each in listed]


@pytest.fixture(scope="session")
def triton(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triton")
    for graph in graphs_of(ModelSettings()):
        write_model(graph, folder / "models", Serving("cpu", "python"))
    with Triton(folder, folder / "models") as server:
        yield server


def pytest_terminal_summary(terminalreporter):
    """Times are shown and not asserted, since a busy machine stretches them."""
    terminalreporter.section("drills")
    for report in terminalreporter.getreports("passed"):
        noted, name = dict(report.user_properties), report.head_line
        line = noted.get("result", "")
        if (seconds := noted.get("caught_up_s")) is not None:
            late = f", OVER {CAUGHT_UP_WITHIN_S} s" * (seconds > CAUGHT_UP_WITHIN_S)
            line += f"; caught up in {seconds:.0f} s{late}"
        terminalreporter.line(f"{name.removeprefix('test_'):46} {line}")

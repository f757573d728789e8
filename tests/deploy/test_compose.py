"""What Compose makes of the file."""

import re
from importlib.metadata import version

import pytest

from deploy.local.programs import ROOT
from tests.deploy import image
from tests.deploy.project import Project, is_ours
from tests.deploy.tools import attempt
from tests.deploy.variables import unknown_among


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_device_gets_one_triton_and_models_for_it(project, device):
    services = project.set_up(device).services()
    [(name, triton)] = (each for each in services.items() if "triton" in each[0])
    assert name == f"triton-{device}"
    assert ("gpu" in str(triton.get("deploy"))) == (device == "gpu")
    assert f"--device={device}" in services["models"]["command"]


def test_it_runs_with_neither_triton_nor_the_demo(project):
    services = project.set_up(COMPOSE_PROFILES="", TRITON="").services()
    assert not [name for name in services if re.match("triton|models|demo", name)]
    assert services["detection"]["environment"]["ROADSIGHT_TRITON"] == ""


def test_images_are_pinned_ports_are_on_loopback_and_servers_are_checked(project):
    for name, service in project.set_up().services().items():
        assert re.search(r":v?\d+\.\d+", service["image"]), name
        assert {port["host_ip"] for port in service.get("ports", ())} <= {"127.0.0.1"}
        assert ("healthcheck" in service) != (service["restart"] == "no"), name
        if is_ours(service):
            assert service["image"] == f"roadsight:{version('roadsight')}"
            assert service["read_only"]
            assert unknown_among(service.get("environment", ())) == set()


def test_our_image_is_not_root_and_owns_the_volumes_that_it_writes(project):
    final = dict(image.stages()[-1])
    assert final["USER"] == "10001:10001"
    for service in filter(is_ours, project.set_up().services().values()):
        written = [each for each in service["volumes"] if not each.get("read_only")]
        assert {each["target"] for each in written} <= {*final["RUN"].split()}


def test_it_refuses_to_start_with_no_passwords(project):
    done = project.config()
    assert done.returncode == 1
    assert "run deploy/compose/setup.sh" in done.stderr


def test_passwords_are_new_private_and_never_replaced(project, tmp_path_factory):
    other = Project(tmp_path_factory.mktemp("other")).set_up().folder / ".env"
    own = project.set_up().folder / ".env"
    written = own.read_text()
    assert len({*re.findall(r"PASSWORD=(\w{32})\n", written + other.read_text())}) == 8
    assert own.stat().st_mode & 0o077 == 0
    assert project.set_up("gpu").folder.joinpath(".env").read_text() == written
    assert "/.env" in (ROOT / ".gitignore").read_text().split()


def test_setup_refuses_an_unknown_device(project):
    assert attempt(project.folder / "deploy/compose/setup.sh", "tpu").returncode == 2
    assert not (project.folder / ".env").exists()


def test_cameras_logins_reach_ingest_alone(project):
    (project.folder / "cameras.env").write_text("NORTH_LOGIN=viewer:secret\n")
    services = project.set_up().services()
    assert [name for name in services if "viewer:" in str(services[name])] == ["ingest"]

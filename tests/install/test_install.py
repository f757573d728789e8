"""Installed elsewhere, with its core dependencies alone, it does its main job."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from roadsight.simulation import film, scripted

PROJECT = Path(__file__).parents[2]
NO_NETWORK = """
import sys
def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("roadsight used the network", file=sys.stderr, flush=True)
        __import__("os")._exit(9)
sys.addaudithook(refuse)
from roadsight.cli import main
main()
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def uv(*arguments, **options):
    return run(sys.executable, "-m", "uv", *arguments, **options)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree's files, without its build leavings."""
    folder = tmp_path_factory.mktemp("clone")
    leavings = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for name in ("src", "services"):
        shutil.copytree(PROJECT / name, folder / name, ignore=leavings)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "All")):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_installed_package_analyses_and_searches_offline(tmp_path, clone, kind):
    package = f"git+{clone.as_uri()}"
    if kind == "wheel":
        uv("build", "--out-dir", tmp_path / "dist", clone)
        [package] = (tmp_path / "dist").glob("*.whl")
    python = tmp_path / "env" / "bin" / "python"
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", python, package)
    assert "torch" not in uv("pip", "list", "--python", python)
    film(
        tmp_path,
        [scripted.waiting_on_line(0, width=640, height=360)],
        duration_s=8,
        fps=8,
    )

    def roadsight(*arguments):
        home = {"HOME": str(tmp_path / "home"), "PATH": ""}
        return run(python, "-c", NO_NETWORK, *arguments, cwd=tmp_path, env=home)

    assert run(python.with_name("roadsight"), "--version").startswith("roadsight 0.")
    roadsight("analyze", "--config", "site.yaml", "--out", "out", "--video")
    passages = map(
        json.loads, (tmp_path / "out/passages.jsonl").read_text().splitlines()
    )
    [car] = [each for each in passages if each["crossings"]]
    image = f"out/{car['bestshots'][0]['image']}"
    found = roadsight(
        "search", "--store", "out", "--image", image, "--limit", "1", "--json"
    )
    assert json.loads(found)["id"] == car["id"]


@pytest.mark.parametrize(
    ("platform", "runtime"),
    [
        ("x86_64-pc-windows-msvc", "openvino"),
        ("aarch64-apple-darwin", "onnxruntime"),
        ("x86_64-apple-darwin", "openvino"),
    ],
)
def test_dependencies_have_wheels(platform, runtime):
    wanted = (
        "--python-platform",
        platform,
        "--python-version",
        "3.14",
        "--only-binary",
        ":all:",
    )
    macos = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    assert f"{runtime}==" in uv(
        "pip", "compile", PROJECT / "pyproject.toml", *wanted, env=macos
    )

"""Runs the Dockerfile's build steps in a folder, with no container engine."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from deploy.local.programs import ROOT
from tests.deploy.tools import run


def stages():
    """For each FROM, its instructions as pairs of a word and the rest."""
    text = re.sub(r"(?m)^#.*\n|\\\n", "", (ROOT / "Dockerfile").read_text())
    return [
        [line.split(maxsplit=1) for line in stage.splitlines()[1:] if line]
        for stage in text.split("\nFROM ")[1:]
    ]


def build(folder):
    """Returns the variables that the image's containers start with."""
    building, final = stages()
    work, opt = folder / "build", f"{folder}/opt/"
    work.mkdir()
    # The Python that our environment was made from stands for the base image's.
    path = f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{os.defpath}"
    variables = os.environ | {"PATH": path}
    for word, rest in building:
        if word == "COPY":
            _copy(*rest.split(), work=work)
        elif word == "RUN":
            run("sh", "-c", rest.replace("/opt/", opt), cwd=work, env=variables)
        else:
            # Its ENV would compile every library, which takes a minute.
            assert word in ("WORKDIR", "ENV"), word
    shutil.rmtree(work)
    [settings] = (rest for word, rest in final if word == "ENV")
    settings = settings.replace("/opt/", opt).replace("$PATH", os.defpath)
    return dict(each.split("=", 1) for each in shlex.split(settings))


def _copy(*names, work):
    *sources, target = names
    allowed = (ROOT / ".dockerignore").read_text().split()
    for source in sources:
        assert f"!{source}" in allowed
        if (ROOT / source).is_dir():
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(ROOT / source, work / target, ignore=caches)
        else:
            shutil.copy(ROOT / source, work / target)

"""A copy of the Compose project, set up as an operator would."""

import json
import os
import shutil

from deploy.local.programs import ROOT
from tests.deploy.tools import BIN, attempt, run


class Project:
    def __init__(self, folder):
        self.folder = folder
        shutil.copy(ROOT / "docker-compose.yml", folder)
        for name in ("compose", "grafana", "prometheus"):
            shutil.copytree(ROOT / "deploy" / name, folder / "deploy" / name)

    def set_up(self, *arguments, **settings):
        run(self.folder / "deploy" / "compose" / "setup.sh", *arguments)
        with (self.folder / ".env").open("a") as file:
            file.writelines(f"{name}={value}\n" for name, value in settings.items())
        return self

    def config(self):
        command = BIN / "docker-compose", "config", "--format=json"
        return attempt(*command, cwd=self.folder, env={"PATH": os.defpath})

    def services(self):
        done = self.config()
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout)["services"]


def is_ours(service):
    return service["image"].startswith("roadsight:")

"""Runs what Compose would, as processes: the same commands, variables, health checks
and order. Each has a loopback address for its name, and folders for its volumes.

Tansu stands for Kafka, Triton has its Python back end, and Grafana is left out.
"""

import os
import random
import re
import shutil
import signal
import socket
import time
from contextlib import ExitStack
from pathlib import Path

import yaml

from deploy.local.programs import Program, found
from deploy.local.replicas import FOR_TANSU
from deploy.local.servers import Postgres, Triton, broker
from tests.deploy.project import is_ours
from tests.deploy.tools import BIN, attempt

_UP_WITHIN_S = 900


class Containers(ExitStack):
    def __init__(self, project, image):
        super().__init__()
        self._folder, self._image = project.folder, image
        self.services = project.services()
        self.grafana = self.services.pop("grafana")
        network = f"127.{random.randint(2, 250)}.{random.randint(2, 250)}"
        self.hosts = {
            name: f"{network}.{number}" for number, name in enumerate(self.services, 1)
        }
        self.hosts["triton"] = self.hosts["triton-cpu"]
        self._stand_ins = {}
        self.programs = {}

    def up(self):
        reached, ends_at = {}, time.monotonic() + _UP_WITHIN_S
        while waiting := self.services.keys() - reached.keys():
            assert time.monotonic() < ends_at, f"not up: {waiting}"
            for name in sorted(waiting):
                needs = self.services[name].get("depends_on", {})
                if name in self.programs:
                    if condition := self._condition(name):
                        reached[name] = condition
                elif all(reached.get(on) == needs[on]["condition"] for on in needs):
                    self.programs[name] = self._launched(name)
                    self.callback(self.programs[name].stop, signal.SIGKILL)
            time.sleep(0.5)
        return self

    def execute(self, name, *command):
        """As `docker compose exec` would."""
        command = [str(each) for each in command]
        return attempt(*command, env=self.variables(name), cwd=self._folder)

    def variables(self, name):
        service = self.services[name]
        tools = os.pathsep.join([str(found("valkey-server").parent), os.defpath])
        given = self._image | FOR_TANSU if is_ours(service) else {}
        own = given | service.get("environment", {})
        local = {variable: self.local(name, text) for variable, text in own.items()}
        return {"PATH": tools} | local | {"HOME": str(self._folder)}

    def local(self, name, text):
        """With this machine's addresses and folders for that container's."""
        folders = self._mounts(name)
        text = re.sub(r"\b(0\.0\.0\.0|127\.0\.0\.1)\b", self.hosts[name], text)
        text = re.sub(r"(?<![\w.-])([a-z-]+):(\d+)\b", self._address, text)
        targets = "|".join(map(re.escape, folders)) or "(?!)"
        return re.sub(rf"(?<![\w/])({targets})\b", lambda at: folders[at[0]], text)

    def _address(self, match):
        own = f"{self.hosts.get(match[1], match[1])}:{match[2]}"
        return self._stand_ins.get(match[0], own)

    def _mounts(self, name):
        folders = {}
        for mount in self.services[name].get("volumes", ()):
            source = self._folder / "volumes" / mount["source"]
            if mount["type"] == "volume":
                source.mkdir(parents=True, exist_ok=True)
            folders[mount["target"]] = str(source)
        return folders

    def _launched(self, name):
        service = self.services[name]
        command = [self.local(name, each) for each in service.get("command") or ()]
        match name:
            case "kafka":
                return self._standing_in("kafka:9092", broker(self._folder))
            case "postgres":
                return self._postgres(service["environment"], command[1:])
            case "triton-cpu":
                usual = "--allow-http=true", "--grpc-port=8001", "--metrics-port=8002"
                models = Path(self._mounts(name)["/data/models"])
                return Triton(self._folder, models, *command[1:], *usual).launch()
            case "models":
                command.append("--backend=python")
            case "prometheus":
                command[0:0] = [BIN / "prometheus"]
                self._name_targets(Path(command[1].partition("=")[2]))
            case "demo-cameras":
                command[0:0] = [found("mediamtx")]
                settings = Path(command[1])
                text = self.local(name, settings.read_text())
                # Whatever it connects to on loopback, ffmpeg comes from there.
                settings.write_text(re.sub(r"ips: \[.*?\]", "ips: [127.0.0.1]", text))
        log, variables = self._folder / f"{name}.log", self.variables(name)
        return Program(command, log, 0, env=variables, cwd=self._folder).launch()

    def _standing_in(self, address, server):
        self._stand_ins[address] = server.address
        return server.start()

    def _postgres(self, variables, flags):
        settings = dict(each.removeprefix("--").split("=") for each in flags)
        server = Postgres(self._folder, variables["POSTGRES_PASSWORD"], **settings)
        self.callback(lambda: shutil.rmtree((self._folder / "postgres").resolve()))
        self._standing_in("postgres:5432", server)
        server.run(f"CREATE DATABASE {variables['POSTGRES_USER']}")
        return server

    def _name_targets(self, path):
        """In place of Docker's DNS."""
        config = yaml.safe_load(path.read_text())
        config["global"] = {"scrape_interval": "2s", "evaluation_interval": "2s"}
        for job in config["scrape_configs"]:
            job["static_configs"] = [
                {
                    "targets": [f"{self.hosts[name]}:{each['port']}"],
                    "labels": {"__meta_dns_name": name},
                }
                for each in job.pop("dns_sd_configs")
                for name in each["names"]
            ]
        path.write_text(yaml.safe_dump(config))

    def _condition(self, name):
        program, is_job = self.programs[name], self.services[name]["restart"] == "no"
        if (status := program.process.poll()) is not None:
            assert is_job and status == 0, f"{name}: {program.log.read_text()[-3000:]}"
            return "service_completed_successfully"
        return not is_job and self.is_healthy(name) and "service_healthy"

    def is_healthy(self, name):
        kind, *command = self.services[name]["healthcheck"]["test"]
        if name in ("kafka", "postgres"):
            return self.programs[name].is_ready()
        if name == "redis" or is_ours(self.services[name]):
            shell = ["sh", "-c"] if kind == "CMD-SHELL" else []
            local = (self.local(name, each) for each in command)
            return self.execute(name, *shell, *local).returncode == 0
        # The others' checks use programs of their own images: the port will do.
        [port] = re.findall(r"\b\d{4}\b", " ".join(command))
        with socket.socket() as client:
            return client.connect_ex((self.hosts[name], int(port))) == 0

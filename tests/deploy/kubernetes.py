"""A real API server, with no nodes and no controllers."""

import json
import os
import secrets
import signal
import ssl
from contextlib import ExitStack
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, Request

import yaml

from deploy.local.programs import HOST, Program, free_ports
from tests.cluster.city import wait_for
from tests.deploy.tools import BIN, run, web_client

NAMESPACE = "roads"
_OPERATORS = {
    "keda.sh/v1alpha1": ("ScaledObject", "TriggerAuthentication"),
    "monitoring.coreos.com/v1": ("ServiceMonitor", "PrometheusRule"),
}


class Kubernetes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder, self._token = folder, secrets.token_hex(16)
        self.config = folder / "kubeconfig"

    def start(self):
        server = self._api_server(self._etcd())
        self._url = f"https://{server.address}"
        certificate = self._folder / "apiserver.crt"
        trust = ssl.create_default_context(cafile=certificate)
        self._client = web_client(HTTPSHandler(context=trust))
        server.wait_until(lambda: self.call("GET", "/readyz")[0] == 200)
        self._write_config(certificate)
        levels = {
            f"pod-security.kubernetes.io/{mode}": "restricted"
            for mode in ("enforce", "warn")
        }
        metadata = {"name": NAMESPACE, "labels": levels}
        assert self.call("POST", "/api/v1/namespaces", {"metadata": metadata})[0] == 201
        self._define_operators_kinds()
        return self

    def call(self, method, path, body=None):
        """The status, the reply and the warnings."""
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
        }
        content = body and json.dumps(body).encode()
        request = Request(self._url + path, content, headers, method=method)
        try:
            reply = self._client.open(request, timeout=60)
        except HTTPError as error:
            reply = error
        with reply:
            return reply.status, reply.read().decode(), reply.headers.get_all("Warning")

    def objections(self, item):
        """What the server refuses in it or warns of, under strict validation."""
        version = item["apiVersion"]
        group = f"/apis/{version}" if "/" in version else f"/api/{version}"
        [plural] = (
            each["name"]
            for each in json.loads(self.call("GET", group)[1])["resources"]
            if each["kind"] == item["kind"] and "/" not in each["name"]
        )
        path = f"{group}/namespaces/{NAMESPACE}/{plural}"
        status, reply, warnings = self.call(
            "POST", f"{path}?dryRun=All&fieldValidation=Strict", item
        )
        return warnings or ([] if status == 201 else [reply])

    def _started(self, name, port, flags):
        command = [BIN / name, *(f"--{flag}={value}" for flag, value in flags.items())]
        program = Program(command, self._folder / f"{name}.log", port, cwd=self._folder)
        self.callback(program.stop, signal.SIGKILL)
        return program.start()

    def _etcd(self):
        ports = free_ports(2)
        clients, peers = (f"http://{HOST}:{port}" for port in ports)
        flags = {
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        self._started("etcd", ports[0], flags)
        return clients

    def _api_server(self, etcd):
        [port] = free_ports(1)
        (self._folder / "tokens").write_text(f"{self._token},test,1,system:masters\n")
        run("openssl", "genrsa", "-out", self._folder / "accounts.key", 2048)
        flags = {
            "etcd-servers": etcd,
            "bind-address": HOST,
            "advertise-address": HOST,
            "secure-port": port,
            "endpoint-reconciler-type": "none",
            "cert-dir": ".",
            "token-auth-file": "tokens",
            "service-account-issuer": f"https://{HOST}:{port}",
            "service-account-key-file": "accounts.key",
            "service-account-signing-key-file": "accounts.key",
            "service-cluster-ip-range": "192.0.2.0/24",
            "enable-priority-and-fairness": "false",
        }
        return self._started("kube-apiserver", port, flags)

    def _write_config(self, certificate):
        cluster = {"server": self._url, "certificate-authority": str(certificate)}
        context = {"cluster": "test", "user": "test", "namespace": NAMESPACE}
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": self._token}}],
            "contexts": [{"name": "test", "context": context}],
            "current-context": "test",
        }
        self.config.touch(0o600)
        self.config.write_text(yaml.safe_dump(config))

    def _define_operators_kinds(self):
        path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        for definition in _definitions():
            status, reply, _ = self.call("POST", path, definition)
            assert status == 201, reply
        for version, kinds in _OPERATORS.items():
            wait_for(
                lambda version=version, kinds=kinds: all(
                    f'"{kind}"' in self.call("GET", f"/apis/{version}")[1]
                    for kind in kinds
                )
            )


def _definitions():
    """The operators' own, from the folder ROADSIGHT_TEST_CRDS; else ones that take any
    `spec`, since no package holds them."""
    if folder := os.environ.get("ROADSIGHT_TEST_CRDS"):
        return [yaml.safe_load(path.read_text()) for path in Path(folder).iterdir()]
    anything = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": anything}}}
    return [
        {
            "metadata": {"name": f"{kind.lower()}s.{group}"},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": f"{kind.lower()}s"},
                "versions": [
                    {"name": name, "served": True, "storage": True, "schema": schema}
                ],
            },
        }
        for version, kinds in _OPERATORS.items()
        for group, name in [version.split("/")]
        for kind in kinds
    ]

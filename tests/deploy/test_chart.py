"""The chart, against Helm, a real API server and the services' own settings."""

import copy
import json
import re
from functools import cache
from importlib.metadata import version

import pytest
import yaml
from roadsight_services.common.settings import SERVICE_NAMES

from deploy.grafana.files import texts
from deploy.local.programs import ROOT
from roadsight import Site
from tests.deploy.kubernetes import NAMESPACE, Kubernetes
from tests.deploy.tools import BIN, attempt, run
from tests.deploy.variables import unknown_among

CHART = ROOT / "helm" / "roadsight"
SMALL, CITY = (("-f", CHART / f"values-{size}.yaml") for size in ("small", "city"))
UNUSUAL = (
    *CITY,
    "--set=kafka.security=SSL,kafka.tls.clientSecret=client,triton.device=cpu",
    "--set=pictures.endpoint=http://s3:8333,hubClaim=hub,image.pullSecrets={pull}",
    "--set=serviceAccount.annotations.role=pictures,monitoring.labels.release=ours",
    "--set=services.reid.replicas=0,defaults.priorityClassName=high",
    '--set-json=defaults.volumes=[{"name": "own", "emptyDir": {}}]',
    '--set-json=defaults.volumeMounts=[{"name": "own", "mountPath": "/own"}]',
    '--set-json=services.detection.env={"ROADSIGHT_KAFKA_PART_BYTES": 1000000}',
    '--set-json=site.cameras=[{"id": "no: {{ 1 }}", "source": "rtsp://${LOGIN}@a/b"}]',
)
EVERY_SET = pytest.mark.parametrize(
    "values", [SMALL, CITY, UNUSUAL], ids=["small", "city", "unusual"]
)


@pytest.fixture(scope="module")
def kubernetes(tmp_path_factory):
    with Kubernetes(tmp_path_factory.mktemp("kubernetes")) as server:
        yield server.start()


@cache
def rendered(values, release="a"):
    text = run(BIN / "helm", "template", release, CHART, "-n", NAMESPACE, *values)
    return [each for each in yaml.safe_load_all(text) if each]


def of_kind(values, *kinds):
    """By component."""
    return {
        each["metadata"]["labels"].get("app.kubernetes.io/component"): each
        for each in rendered(values)
        if each["kind"] in kinds
    }


def pods(values):
    owners = of_kind(values, "Deployment", "Job")
    return {name: each["spec"]["template"] for name, each in owners.items()}


def variables(pod):
    """Of our container, with a secret's name for its value."""
    spec = pod["spec"]
    container = spec.get("initContainers", spec["containers"])[0]
    return {
        each["name"]: each.get("value") or each["valueFrom"]["secretKeyRef"]["name"]
        for each in container["env"]
    }


@EVERY_SET
def test_api_server_accepts_every_object_with_no_warning(kubernetes, values):
    run(BIN / "helm", "lint", "--strict", CHART, *values)
    objections = {
        (each["kind"], each["metadata"]["name"]): found
        for each in rendered(values)
        if (found := kubernetes.objections(each))
    }
    assert objections == {}


def test_longest_release_name_is_accepted(kubernetes):
    assert not any(map(kubernetes.objections, rendered(CITY, "a" * 53)))


def test_api_server_would_refuse_a_misspelt_field_and_a_privileged_pod(kubernetes):
    deployment = copy.deepcopy(of_kind(SMALL, "Deployment")["reid"])
    pod = deployment["spec"]["template"]["spec"]
    pod["hostPID"] = True
    assert "PodSecurity" in kubernetes.objections(deployment)[0]
    pod["hostPid"] = pod.pop("hostPID")
    assert "unknown field" in kubernetes.objections(deployment)[0]


def test_small_site_is_installed_and_upgraded_to_a_city(kubernetes):
    # With no node, the migration job would never end.
    helm = BIN / "helm", "--kubeconfig", kubernetes.config, "--no-hooks"
    assert "port-forward" in run(helm[0], "install", "b", CHART, *SMALL, *helm[1:])
    assert "https://" in run(helm[0], "upgrade", "b", CHART, *CITY, *helm[1:])


@EVERY_SET
def test_services_know_every_variable_and_the_site(values):
    for pod in pods(values).values():
        assert unknown_among(variables(pod)) == set()
    site = of_kind(values, "ConfigMap")["site"]["data"]["site.yaml"]
    Site.model_validate(yaml.safe_load(site))


def test_own_values_reach_the_pods_as_they_were_written():
    site = yaml.safe_load(of_kind(UNUSUAL, "ConfigMap")["site"]["data"]["site.yaml"])
    assert site["cameras"] == [{"id": "no: {{ 1 }}", "source": "rtsp://${LOGIN}@a/b"}]
    detection = variables(pods(UNUSUAL)["detection"])
    assert detection["ROADSIGHT_KAFKA_PART_BYTES"] == "1000000"
    assert of_kind(UNUSUAL, "ScaledObject")["reid"]["spec"]["minReplicaCount"] == 0


def test_each_pod_gets_only_the_secrets_that_it_needs():
    secrets = {
        name: set(
            re.findall(r'"roadsight-(postgres|redis|s3|cameras)"', json.dumps(pod))
        )
        for name, pod in pods(CITY).items()
    }
    assert secrets == {
        "ingest": {"postgres", "redis", "s3", "cameras"},
        "detection": {"postgres", "redis"},
        "tracking": {"postgres", "redis"},
        "attributes": set(),
        "axles": set(),
        "reid": {"postgres", "s3"},
        "gateway": {"postgres", "s3"},
        "migrate": {"postgres", "s3"},
        "triton": set(),
    }


def test_every_address_is_a_service_that_selects_those_pods():
    services, templates = of_kind(CITY, "Service"), pods(CITY)
    gateway = variables(templates["gateway"])
    for name in {*SERVICE_NAMES, "triton"} - {"gateway"}:
        spec = services[name]["spec"]
        variable = "TRITON" if name == "triton" else f"{name.upper()}_ADDRESS"
        address = f"{services[name]['metadata']['name']}:{spec['ports'][0]['port']}"
        assert gateway[f"ROADSIGHT_{variable}"] == address
        assert spec["selector"].items() <= templates[name]["metadata"]["labels"].items()


def test_keda_watches_the_topic_that_each_stage_reads_and_owns_its_replicas():
    scaled, deployments = of_kind(CITY, "ScaledObject"), of_kind(CITY, "Deployment")
    assert scaled.keys() == {*SERVICE_NAMES} - {"gateway", "ingest"}
    for name, each in scaled.items():
        code = (ROOT / "services" / name / "service.py").read_text()
        [topic] = re.findall(r'Route\(\s*"(\w+)"', code)
        [trigger] = each["spec"]["triggers"]
        assert trigger["metadata"]["topic"] == f"roadsight.{topic}"
        assert trigger["metadata"]["consumerGroup"] == f"roadsight.{name}"
        assert "replicas" not in deployments[name]["spec"]


def test_triton_asks_for_a_gpu_only_where_it_is_to_use_one():
    on_gpu, on_cpu = (pods(each)["triton"]["spec"] for each in (CITY, UNUSUAL))
    assert on_gpu["containers"][0]["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert "nvidia.com/gpu" not in on_cpu["containers"][0]["resources"]["limits"]
    assert "ROADSIGHT_TRITON" not in variables(pods(SMALL)["detection"])


def test_chart_carries_the_dashboards_and_the_alerts_for_its_namespace(tmp_path):
    held = of_kind(CITY, "ConfigMap")["dashboards"]["data"]
    assert held == {f"roadsight-{name}": text for name, text in texts().items()}
    rules = of_kind(CITY, "PrometheusRule")[None]["spec"]
    (tmp_path / "rules.yml").write_text(yaml.safe_dump(rules))
    run(BIN / "promtool", "check", "rules", tmp_path / "rules.yml")
    for rule in (each for group in rules["groups"] for each in group["rules"]):
        assert rule["expr"].count("{") == rule["expr"].count(f'namespace="{NAMESPACE}"')


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("image.repository=", "repository"),
        ("kafka.brokers={kafka}", "brokers"),
        ("kafka.partitons=3", "partitons"),
        ("services.detector.replicas=2", "detector"),
        ("services.ingest.maxReplicas=2", "maxReplicas"),
        ("services.reid.replicas=9", "over maxReplicas"),
        ("pictures.place=/data", "place"),
        ("ingress.host=", "host"),
        ("triton.address=other:8001", "address"),
        ("defaults.env.ROADSIGHT_STORE=postgresql://a:b@c/d", "ROADSIGHT_STORE"),
    ],
)
def test_bad_value_is_refused_by_name(setting, named):
    done = attempt(BIN / "helm", "template", CHART, *CITY, "--set", setting)
    assert done.returncode == 1
    assert named in done.stderr


def test_chart_is_of_this_release():
    chart = yaml.safe_load((CHART / "Chart.yaml").read_text())
    assert chart["version"] == chart["appVersion"] == version("roadsight")

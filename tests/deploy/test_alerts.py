import re

import yaml

from deploy.local.programs import ROOT
from tests.deploy.tools import BIN, run

FOLDER = ROOT / "deploy" / "prometheus"
RULES = [
    rule
    for group in yaml.safe_load((FOLDER / "alerts.yml").read_text())["groups"]
    for rule in group["rules"]
]


def test_alerts_fire_when_they_should_and_only_then():
    run(BIN / "promtool", "check", "config", FOLDER / "prometheus.yml")
    run(BIN / "promtool", "test", "rules", FOLDER / "alerts.test.yml")


def test_every_alert_is_tested_and_documented_and_says_what_to_do():
    cases = (FOLDER / "alerts.test.yml").read_text()
    guide = (ROOT / "docs" / "monitoring.md").read_text()
    for rule in RULES:
        assert f'alertname="{rule["alert"]}"' in cases
        assert f"`{rule['alert'].removeprefix('Roadsight')}`" in guide
        assert rule["annotations"].keys() == {"summary", "description"}


def test_every_metric_of_an_alert_is_one_that_a_service_makes():
    code = "".join(
        path.read_text()
        for folder in ("services", "src/roadsight/api")
        for path in (ROOT / folder).rglob("*.py")
    )
    for rule in RULES:
        for name in re.findall(r"roadsight_\w+", rule["expr"]):
            assert '"{}"'.format(re.sub("_(total|count|bucket)$", "", name)) in code

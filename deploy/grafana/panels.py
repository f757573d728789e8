"""The few parts of Grafana's dashboard model that ours are made of."""

from string import ascii_uppercase
from typing import Any

Json = dict[str, Any]

METRICS = {"type": "prometheus", "uid": "${metrics}"}
STORE = {"type": "grafana-postgresql-datasource", "uid": "${store}"}
_COLUMNS = 24


def promql(expression: str, legend: str = "__auto") -> Json:
    """`[OURS]` in a selector stands for this installation's series."""
    ours = 'job="roadsight", namespace=~"$namespace"'
    return {
        "datasource": METRICS,
        "expr": _one_line(expression).replace("[OURS]", ours),
        "legendFormat": legend,
    }


def sql(query: str) -> Json:
    return {
        "datasource": STORE,
        "editorMode": "code",
        "rawQuery": True,
        "rawSql": _one_line(query),
        "format": "table",
    }


def lines(title: str, about: str, *targets: Json, unit: str, width: int = 12) -> Json:
    """SQL gives the columns time, metric and a number."""
    timed = [each | {"format": "time_series"} for each in targets]
    panel = _panel("timeseries", title, about, timed, unit, width, 8)
    panel["fieldConfig"]["defaults"] |= {"min": 0, "custom": {"showPoints": "auto"}}
    return panel | {"options": {"tooltip": {"mode": "multi", "sort": "desc"}}}


def stacks(title: str, about: str, *targets: Json, unit: str, width: int = 12) -> Json:
    panel = lines(title, about, *targets, unit=unit, width=width)
    panel["fieldConfig"]["defaults"]["custom"] = {
        "drawStyle": "bars",
        "barAlignment": 1,
        "fillOpacity": 80,
        "stacking": {"mode": "normal"},
    }
    return panel


def number(
    title: str, about: str, target: Json, unit: str, bad_from: float | None = None
) -> Json:
    if "expr" in target:
        target = target | {"instant": True, "range": False}
    panel = _panel("stat", title, about, [target], unit, 6, 4)
    steps = [{"color": "text" if bad_from is None else "green", "value": None}]
    if bad_from is not None:
        steps.append({"color": "red", "value": bad_from})
    panel["fieldConfig"]["defaults"] |= {
        "color": {"mode": "thresholds"},
        "thresholds": {"mode": "absolute", "steps": steps},
    }
    options = {"graphMode": "none", "reduceOptions": {"calcs": ["lastNotNull"]}}
    return panel | {"options": options}


def bars(title: str, about: str, target: Json, width: int = 8) -> Json:
    """SQL gives a column of names, and one of numbers."""
    panel = _panel("barchart", title, about, [target], "short", width, 8)
    return panel | {"options": {"legend": {"showLegend": False}}}


def table(title: str, about: str, target: Json, width: int = 12) -> Json:
    return _panel("table", title, about, [target], "none", width, 8)


def ups_and_downs(title: str, about: str, target: Json) -> Json:
    """Of series that are 1 or 0."""
    panel = _panel("state-timeline", title, about, [target], "none", _COLUMNS, 8)
    states = {
        "0": {"text": "down", "color": "red"},
        "1": {"text": "up", "color": "green"},
    }
    panel["fieldConfig"]["defaults"]["mappings"] = [
        {"type": "value", "options": states}
    ]
    return panel | {"options": {"perPage": 12, "legend": {"showLegend": False}}}


def source(datasource: Json, label: str) -> Json:
    return {
        "type": "datasource",
        "name": datasource["uid"].strip("${}"),
        "label": label,
        "query": datasource["type"],
    }


def choice(name: str, datasource: Json, query: str, **more: object) -> Json:
    return {
        "type": "query",
        "name": name,
        "label": name.capitalize(),
        "datasource": datasource,
        "query": query,
        "refresh": 2,
        "sort": 1,
        **more,
    }


def listed(name: str, label: str, options: list[str], usual: str) -> Json:
    return {
        "type": "custom",
        "name": name,
        "label": label,
        "query": ",".join(options),
        "current": {"text": usual, "value": usual},
    }


ANY = {"multi": True, "includeAll": True, "current": {"text": "All", "value": "$__all"}}
INSTALLATION = [
    source(METRICS, "Prometheus"),
    choice(
        "namespace",
        METRICS,
        'label_values(roadsight_ready{job="roadsight"}, namespace)',
    ),
]


def dashboard(
    title: str, variables: list[Json], panels: list[Json], since: str, refresh: str
) -> Json:
    """Panels fill each row from the left."""
    left = top = 0
    placed = []
    for index, panel in enumerate(panels, 1):
        size = panel["gridPos"]
        placed.append(panel | {"id": index, "gridPos": size | {"x": left, "y": top}})
        left = (left + size["w"]) % _COLUMNS
        top += 0 if left else size["h"]
    return {
        "uid": f"roadsight-{title.lower()}",
        "title": title,
        "tags": ["roadsight"],
        "schemaVersion": 41,
        "timezone": "browser",
        "graphTooltip": 1,
        "time": {"from": f"now-{since}", "to": "now"},
        "refresh": refresh,
        "links": [{"type": "dashboards", "tags": ["roadsight"], "keepTime": True}],
        "templating": {"list": variables},
        "panels": placed,
    }


def _panel(
    kind: str,
    title: str,
    about: str,
    targets: list[Json],
    unit: str,
    width: int,
    height: int,
) -> Json:
    return {
        "type": kind,
        "title": title,
        "description": about,
        "datasource": targets[0]["datasource"],
        "gridPos": {"w": width, "h": height},
        "fieldConfig": {"defaults": {"unit": unit}, "overrides": []},
        "targets": [
            each | {"refId": letter}
            for letter, each in zip(ascii_uppercase, targets, strict=False)
        ],
    }


def _one_line(text: str) -> str:
    return " ".join(text.split())

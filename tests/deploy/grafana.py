"""Asks the dashboards' queries as Grafana would, with its variables and macros."""

import json
import math
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

import psycopg

from deploy.grafana.files import FOLDER
from tests.deploy.tools import web_client

DASHBOARDS = [json.loads(path.read_text()) for path in sorted(FOLDER.glob("*.json"))]
TARGETS = {
    f"{dashboard['title']}: {panel['title']}, {target['refId']}": target
    for dashboard in DASHBOARDS
    for panel in dashboard["panels"]
    for target in panel["targets"]
}
_USUAL = {
    each["name"]: each["current"]["value"]
    for dashboard in DASHBOARDS
    for each in dashboard["templating"]["list"]
    if each["type"] == "custom"
}


def sql_rows(url, query, cameras, since, until=None, **chosen):
    """`chosen` has the traffic dashboard's lists that are not left as they are."""
    until = until or datetime.now(UTC) + timedelta(minutes=1)
    start, stop = (f"'{each.isoformat()}'" for each in (since, until))
    for macro, text in {
        "${camera:sqlstring}": ",".join(
            "'{}'".format(each.replace("'", "''")) for each in cameras
        ),
        **{f"${name}": text for name, text in (_USUAL | chosen).items()},
        "$__timeFilter(time)": f"time BETWEEN {start} AND {stop}",
        "$__timeFrom()": start,
        "$__timeTo()": stop,
    }.items():
        query = query.replace(macro, text)
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchall()


def prometheus_reply(address, path, **parameters):
    url = f"http://{address}/api/v1/{path}?{urlencode(parameters)}"
    with web_client().open(url, timeout=60) as reply:
        return json.load(reply)["data"]


def promql_values(address, expression, cameras):
    """Those that are numbers."""
    for variable, text in {
        "${camera:regex}": f"({'|'.join(map(re.escape, cameras))})",
        "$namespace": "roadsight",
        "$__rate_interval": "5m",
        "$__range": "1h",
    }.items():
        expression = expression.replace(variable, text)
    found = prometheus_reply(address, "query", query=expression)["result"]
    values = (float(each["value"][1]) for each in found)
    return [each for each in values if not math.isnan(each)]

"""Which cameras work, how well, and where their footage is missing."""

from .panels import (
    INSTALLATION,
    dashboard,
    lines,
    number,
    promql,
    sql,
    table,
    ups_and_downs,
)
from .traffic import CHOICE_OF_CAMERAS, CHOSEN, FROM, TIME_IN_RANGE, TO

_CHOSEN = "[OURS], camera=~`${camera:regex}`"
_DOWN = 'state=~"connecting|failed"'
_GAPS = f"""
    dashboards.coverage
    WHERE {CHOSEN} AND gap NOTNULL AND stop > {FROM} AND start < {TO}
"""


def _rate(counter: str, more: str = "") -> str:
    return f"sum by (camera) (rate({counter}{{{_CHOSEN}{more}}}[$__rate_interval]))"


CAMERAS = dashboard(
    "Cameras",
    [*INSTALLATION, *CHOICE_OF_CAMERAS],
    [
        number(
            "Up",
            "All the cameras that ingest is relaying now.",
            promql('sum(roadsight_cameras{[OURS], state="relaying"})'),
            "none",
        ),
        number(
            "Down",
            "`roadsight-service cameras list` says why.",
            promql(f"sum(roadsight_cameras{{[OURS], {_DOWN}}})"),
            "none",
            bad_from=1,
        ),
        number(
            "Longest delay",
            "From ingest to detection. Frames are thinned from 30 s.",
            promql("max(roadsight_delay_seconds{[OURS]})"),
            "s",
            bad_from=30,
        ),
        number(
            "Video",
            "Of all the cameras.",
            promql("8 * sum(rate(roadsight_relayed_bytes_total{[OURS]}[5m]))"),
            "bps",
        ),
        ups_and_downs(
            "Up and down",
            "Of all the cameras, even those that have never given a picture.",
            promql(
                """
                max by (camera) (
                    roadsight_camera_state{[OURS], state="relaying"}
                    or 0 * roadsight_camera_state{[OURS], state!="finished"}
                )
                """,
                "{{camera}}",
            ),
        ),
        lines(
            "Frame rate",
            "As the camera sends it. Files go as fast as they are analysed.",
            promql(_rate("roadsight_relayed_frames_total"), "{{camera}}"),
            unit="suffix: frames/s",
            width=8,
        ),
        lines(
            "Frames looked at",
            "It should be detect_hz, or the camera's own rate if that is lower.",
            promql(_rate("roadsight_frames_total"), "{{camera}}"),
            unit="suffix: frames/s",
            width=8,
        ),
        lines(
            "Bit rate",
            "Kafka holds this much for as long as it keeps video.",
            promql(f"8 * {_rate('roadsight_relayed_bytes_total')}", "{{camera}}"),
            unit="bps",
            width=8,
        ),
        lines(
            "Delay",
            "From ingest to detection.",
            promql(
                f"max by (camera) (roadsight_delay_seconds{{{_CHOSEN}}})", "{{camera}}"
            ),
            unit="s",
            width=8,
        ),
        lines(
            "Passages a minute",
            "As they are stored.",
            promql(f"60 * {_rate('roadsight_passages_total')}", "{{camera}}"),
            unit="short",
            width=8,
        ),
        lines(
            "Connections an hour",
            "Each begins a new recording.",
            promql(
                "sum by (camera) "
                f"(increase(roadsight_connections_total{{{_CHOSEN}}}[1h]))",
                "{{camera}}",
            ),
            unit="short",
            width=8,
        ),
        table(
            "Gaps",
            "The latest 200. An outage is listed once the camera is back.",
            sql(f"""
                SELECT camera, start, gap AS reason,
                    round(extract(epoch FROM stop - start)) AS seconds
                FROM {_GAPS} ORDER BY start DESC LIMIT 200
            """),
            width=10,
        ),
        table(
            "Minutes missing",
            "In this time, by reason.",
            sql(f"""
                SELECT camera, gap AS reason,
                    round(extract(epoch FROM {TIME_IN_RANGE}) / 60, 1) AS minutes
                FROM {_GAPS} GROUP BY 1, 2 ORDER BY 3 DESC
            """),
            width=7,
        ),
        table(
            "Latest footage",
            "The oldest first.",
            sql(f"""
                SELECT camera, last_footage AS "analysed to" FROM dashboards.cameras
                WHERE {CHOSEN} ORDER BY 2
            """),
            width=7,
        ),
    ],
    since="3h",
    refresh="1m",
)

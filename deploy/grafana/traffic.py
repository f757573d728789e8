"""What drove past, from the store's views."""

from roadsight.reid.routes import DEFAULT_MIN_PROBABILITY

from .panels import (
    ANY,
    STORE,
    bars,
    choice,
    dashboard,
    lines,
    listed,
    number,
    source,
    sql,
    stacks,
    table,
)

_CAMERAS = "ARRAY[${camera:sqlstring}]::text[]"
_HOW_MANY = f"nullif(cardinality({_CAMERAS}), 0)"
CHOSEN = f"camera = ANY({_CAMERAS})"
FROM, TO = "$__timeFrom()::timestamptz", "$__timeTo()::timestamptz"
TIME_IN_RANGE = f"sum(least(stop, {TO}) - greatest(start, {FROM}))"
CHOICE_OF_CAMERAS = [
    source(STORE, "Store"),
    choice("camera", STORE, "SELECT camera FROM dashboards.cameras", **ANY),
]

_IN_RANGE = f"{CHOSEN} AND $__timeFilter(time)"
_COUNTED = f"{_IN_RANGE} AND block BETWEEN {FROM} - interval '3 hours' AND {TO}"
_LINKED = f"""
    (from_camera = ANY({_CAMERAS}) OR to_camera = ANY({_CAMERAS}))
    AND $__timeFilter(time) AND probability >= $probability
"""
_BIN = "date_bin('$bin', time, timestamptz 'epoch')"
_BINS = listed(
    "bin", "Bin", ["1 minute", "5 minutes", "15 minutes", "1 hour"], "5 minutes"
)
_SURENESS = listed(
    "probability",
    "Links from",
    ["0.5", "0.6", "0.7", "0.8", "0.9"],
    f"{DEFAULT_MIN_PROBABILITY}",
)


def _percentiles(view: str, column: str, where: str, *keys: str) -> str:
    """Rows of the keys, `total`, `median` and `p85`."""
    by = ", ".join(keys)
    return f"""
        SELECT {by}, max(total) AS total,
            min({column}) FILTER (WHERE so_far >= 0.5 * total) AS median,
            min({column}) FILTER (WHERE so_far >= 0.85 * total) AS p85
        FROM (
            SELECT *,
                sum(vehicles) OVER (PARTITION BY {by} ORDER BY {column}) AS so_far,
                sum(vehicles) OVER (PARTITION BY {by}) AS total
            FROM dashboards.{view}, {_BIN} AS bin WHERE {where}
        ) AS ranked GROUP BY {by}
    """


_SPEEDS = _percentiles("speeds", "speed_kmh", _COUNTED, "bin")
_SPEEDS_BY_CAMERA = _percentiles("speeds", "speed_kmh", _COUNTED, "camera")
_TRAVEL, _TRAVEL_BY_BIN = (
    _percentiles("travel_times", "travel_s", _LINKED, "from_camera", "to_camera", *more)
    for more in ((), ("bin",))
)
_COVERAGE = f"""
    SELECT bin AS time, length, coalesce(sum(
        least(stop, bin + length) - greatest(start, bin)
    ) FILTER (WHERE start NOTNULL), '0') / {_HOW_MANY} AS analysed
    FROM generate_series(
        date_bin('$bin', {FROM}, timestamptz 'epoch'), least({TO}, now()), '$bin'
    ) AS bin
    CROSS JOIN LATERAL (SELECT least('$bin', now() - bin) AS length) AS so_far
    LEFT JOIN dashboards.coverage
        ON {CHOSEN} AND gap ISNULL AND stop > {FROM} - interval '$bin'
        AND start < bin + length AND stop > bin
    WHERE length > '0' GROUP BY 1, 2
"""

TRAFFIC = dashboard(
    "Traffic",
    [*CHOICE_OF_CAMERAS, _BINS, _SURENESS],
    [
        number(
            "Passages",
            "Of moving vehicles. One that passes two cameras counts twice.",
            sql(f"SELECT sum(vehicles) FROM dashboards.vehicles WHERE {_COUNTED}"),
            "short",
        ),
        number(
            "Trucks and buses",
            "Their share of those passages.",
            sql(f"""
                SELECT sum(vehicles * (vehicle_class IN ('truck', 'bus'))::integer)
                    / sum(vehicles)
                FROM dashboards.vehicles WHERE {_COUNTED}
            """),
            "percentunit",
        ),
        number(
            "Mean speed",
            "At the cameras that have ground points.",
            sql(f"""
                SELECT sum(speed_kmh * vehicles) / sum(vehicles)
                FROM dashboards.speeds WHERE {_COUNTED}
            """),
            "velocitykmh",
        ),
        number(
            "Coverage",
            "The share of this time in which the cameras were analysed.",
            sql(f"""
                SELECT extract(epoch FROM {TIME_IN_RANGE})
                    / extract(epoch FROM least({TO}, now()) - {FROM})
                    / {_HOW_MANY}
                FROM dashboards.coverage
                WHERE {CHOSEN} AND gap ISNULL AND stop > {FROM} AND start < {TO}
            """),
            "percentunit",
        ),
        lines(
            "Flow by line",
            "Crossings in each bin. A bin with none has no point: see Coverage.",
            sql(f"""
                SELECT {_BIN} AS time,
                    concat_ws(', ', camera, line, direction) AS metric,
                    sum(vehicles) AS vehicles
                FROM dashboards.crossings WHERE {_COUNTED} GROUP BY 1, 2 ORDER BY 1
            """),
            unit="short",
        ),
        stacks(
            "Flow by class",
            "Passages of moving vehicles in each bin, with or without lines.",
            sql(f"""
                SELECT {_BIN} AS time, vehicle_class AS metric,
                    sum(vehicles) AS vehicles
                FROM dashboards.vehicles WHERE {_COUNTED} GROUP BY 1, 2 ORDER BY 1
            """),
            unit="short",
        ),
        lines(
            "Coverage by bin",
            "Where it is under 100%, the flows above are too low.",
            sql(f"""
                SELECT time, 'analysed' AS metric,
                    extract(epoch FROM analysed) / date_part('epoch', length) AS share
                FROM ({_COVERAGE}) AS bins ORDER BY 1
            """),
            unit="percentunit",
        ),
        lines(
            "Speed",
            "Of all the chosen cameras together.",
            sql(f"""
                SELECT bin AS time, median, p85 AS "85th percentile"
                FROM ({_SPEEDS}) AS speeds ORDER BY 1
            """),
            unit="velocitykmh",
        ),
        bars(
            "Classes",
            "Passages of moving vehicles.",
            sql(f"""
                SELECT vehicle_class, sum(vehicles) AS vehicles
                FROM dashboards.vehicles WHERE {_COUNTED} GROUP BY 1 ORDER BY 2 DESC
            """),
        ),
        bars(
            "Speeds, km/h",
            "Passages in bands of 10 km/h.",
            sql(f"""
                SELECT concat(low, '-', low + 9) AS band, sum(vehicles) AS vehicles
                FROM dashboards.speeds, LATERAL (SELECT speed_kmh / 10 * 10) AS a (low)
                WHERE {_COUNTED} GROUP BY low ORDER BY low
            """),
        ),
        bars(
            "Axles of trucks and buses",
            "They are counted only on a clear view from the side.",
            sql(f"""
                SELECT coalesce(axles::text, 'not counted') AS count,
                    sum(vehicles) AS vehicles
                FROM dashboards.axles
                WHERE {_IN_RANGE} AND vehicle_class IN ('truck', 'bus')
                GROUP BY axles ORDER BY axles
            """),
        ),
        table(
            "Speed by camera",
            "In km/h.",
            sql(f"""
                SELECT camera, total AS vehicles, median, p85 AS "85th percentile"
                FROM ({_SPEEDS_BY_CAMERA}) AS speeds ORDER BY 1
            """),
        ),
        table(
            "Turning movements",
            "An unassigned vehicle was lost inside the junction, or took no named way.",
            sql(f"""
                SELECT camera, coalesce(movement, 'unassigned') AS movement,
                    sum(vehicles) AS vehicles
                FROM dashboards.turns WHERE {_COUNTED} GROUP BY 1, 2 ORDER BY 1, 3 DESC
            """),
        ),
        lines(
            "Travel time",
            "The median of the vehicles that were linked from one camera to the next.",
            sql(f"""
                SELECT bin AS time, from_camera || ' to ' || to_camera AS metric, median
                FROM ({_TRAVEL_BY_BIN}) AS travel ORDER BY 1
            """),
            unit="s",
        ),
        table(
            "Travel time by pair of cameras",
            "In seconds.",
            sql(f"""
                SELECT from_camera AS "from", to_camera AS "to", total AS vehicles,
                    median, p85 AS "85th percentile"
                FROM ({_TRAVEL}) AS travel ORDER BY total DESC
            """),
        ),
    ],
    since="6h",
    refresh="5m",
)

-- What dashboards may read: totals by the minute, and never a passage's id or picture.
-- docs/monitoring.md describes the views. Undated footage is in none of them.
CREATE SCHEMA IF NOT EXISTS dashboards;

-- As event_rows.py packs it. `place` counts from 0.
CREATE OR REPLACE FUNCTION roadsight.int32_at(content bytea, place integer)
RETURNS integer LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN get_byte(content, place)
    | (get_byte(content, place + 1) << 8)
    | (get_byte(content, place + 2) << 16)
    | (get_byte(content, place + 3) << 24);

-- From the index that `roadsight counts` reads, which outlives expired passages. It has
-- single vehicles, so it lies outside of the schema that dashboards can read.
CREATE OR REPLACE VIEW roadsight.unpacked_events AS
SELECT to_timestamp(start_epoch_s + hour * 3600.0) AS block,
    to_timestamp(floor((start_epoch_s + time_ms / 1000.0::float8) / 60) * 60) AS time,
    camera, kind, name, origin, destination, vehicle_class,
    nullif(roadsight.int32_at(packed, place + 16), -1) / 10.0::float8 AS speed_kmh
FROM roadsight.events
JOIN roadsight.recordings ON recordings.key = events.recording
-- OFFSET 0 has a subquery worked out once, and not again for each event.
JOIN (
    SELECT key, name::jsonb ->> 0 AS kind, name::jsonb ->> 1 AS name,
        name::jsonb ->> 2 AS origin, name::jsonb ->> 3 AS destination,
        name::jsonb ->> 4 AS vehicle_class
    FROM roadsight.series OFFSET 0
) AS names ON names.key = events.series,
-- A copy, since reading a byte of the column itself would decompress it all.
LATERAL (SELECT content || ''::bytea AS packed OFFSET 0) AS copied,
generate_series(0, length(packed) - 20, 20) AS place,
LATERAL (
    SELECT (roadsight.int32_at(packed, place + 8)::bigint & 4294967295)
        | (roadsight.int32_at(packed, place + 12)::bigint << 32) AS time_ms
) AS timed
WHERE shown AND start_epoch_s NOTNULL;

CREATE OR REPLACE VIEW dashboards.vehicles AS
SELECT block, time, camera, vehicle_class, count(*) AS vehicles
FROM roadsight.unpacked_events WHERE kind = 'vehicle'
GROUP BY 1, 2, 3, 4;

CREATE OR REPLACE VIEW dashboards.crossings AS
SELECT block, time, camera, name AS line, origin AS direction, vehicle_class,
    count(*) AS vehicles
FROM roadsight.unpacked_events WHERE kind = 'line'
GROUP BY 1, 2, 3, 4, 5, 6;

CREATE OR REPLACE VIEW dashboards.turns AS
SELECT block, time, camera, name AS movement, origin, destination, vehicle_class,
    count(*) AS vehicles
FROM roadsight.unpacked_events WHERE kind = 'turn'
GROUP BY 1, 2, 3, 4, 5, 6, 7;

CREATE OR REPLACE VIEW dashboards.speeds AS
SELECT block, time, camera, vehicle_class, round(speed_kmh)::integer AS speed_kmh,
    count(*) AS vehicles
FROM roadsight.unpacked_events WHERE kind = 'vehicle' AND speed_kmh NOTNULL
GROUP BY 1, 2, 3, 4, 5;

-- These two start from `minutes`, so that a filter on `time` leads to an index.
CREATE OR REPLACE VIEW dashboards.axles AS
SELECT to_timestamp(minute * 60) AS time, camera, vehicle_class, axles, vehicles
FROM roadsight.minutes, LATERAL (
    SELECT camera, vehicle_class, axle_count AS axles, count(*) AS vehicles
    FROM roadsight.passages JOIN roadsight.recordings ON recordings.key = recording
    WHERE first_epoch_s >= minute * 60 AND first_epoch_s < minute * 60 + 60
        AND shown AND moved AND NOT dropped
    GROUP BY 1, 2, 3
) AS counted;

CREATE OR REPLACE VIEW dashboards.travel_times AS
SELECT to_timestamp(minute * 60) AS time, from_camera, to_camera, travel_s,
    probability, vehicles
FROM roadsight.minutes, LATERAL (
    SELECT earlier_camera AS from_camera, later_camera AS to_camera,
        round(later_epoch_s - earlier_epoch_s)::integer AS travel_s,
        trunc(probability::numeric, 1) AS probability, count(*) AS vehicles
    FROM roadsight.links WHERE links.minute = minutes.minute
    GROUP BY 1, 2, 3, 4
) AS counted;

CREATE OR REPLACE VIEW dashboards.coverage AS
WITH spans AS NOT MATERIALIZED (
    SELECT camera,
        to_timestamp(start_epoch_s + (span ->> 0)::float8) AS start,
        to_timestamp(start_epoch_s + (span ->> 1)::float8) AS stop,
        span ->> 2 AS gap
    FROM roadsight.recordings, jsonb_array_elements(coverage::jsonb) AS span
    WHERE shown AND start_epoch_s NOTNULL
)
SELECT camera, start, stop, gap FROM spans
UNION ALL
SELECT camera, reached, start, 'no recording' FROM (
    SELECT camera, start, max(stop) OVER (
        PARTITION BY camera ORDER BY start
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ) AS reached FROM spans
) AS following WHERE start > reached + interval '1 second';

CREATE OR REPLACE VIEW dashboards.cameras AS
SELECT camera, count(*) AS recordings,
    to_timestamp(min(start_epoch_s)) AS first_footage,
    to_timestamp(max(start_epoch_s + (coverage::jsonb -> -1 ->> 1)::float8)) AS last_footage
FROM roadsight.recordings WHERE shown AND start_epoch_s NOTNULL
GROUP BY camera;

-- Format version 1. Times are UTC; `_s` counts seconds into the recording.

-- One row for each analysis. One that is to replace another is not `shown` until it does.
CREATE TABLE recordings (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    shown INTEGER NOT NULL,
    camera TEXT NOT NULL,
    start TEXT,                 -- ISO 8601, or NULL where undated
    start_epoch_s REAL,
    parts TEXT NOT NULL,        -- JSON, as are settings, coverage and losses
    settings TEXT NOT NULL,
    complete INTEGER NOT NULL DEFAULT 0,
    coverage TEXT NOT NULL DEFAULT '[]',
    losses TEXT NOT NULL DEFAULT '[]',
    still TEXT,
    width INTEGER NOT NULL DEFAULT 0,
    height INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX recordings_shown ON recordings (id) WHERE shown;

-- What searches filter on. It is kept narrow, so that a scan is quick.
CREATE TABLE passages (
    key INTEGER PRIMARY KEY,
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    final INTEGER NOT NULL,
    first_seen_s REAL NOT NULL,
    last_seen_s REAL NOT NULL,
    vehicle_class TEXT NOT NULL,
    moved INTEGER NOT NULL,
    body_type TEXT,
    colour TEXT,
    UNIQUE (id, recording)
);
CREATE INDEX passages_by_recording ON passages (recording, first_seen_s);

CREATE TABLE details (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    attributes TEXT NOT NULL,   -- JSON, as are crossings and bestshots
    crossings TEXT NOT NULL,
    bestshots TEXT NOT NULL,
    path BLOB NOT NULL          -- rows of little-endian float64 time_s, then float32
                                -- left, top, right and bottom in fractions, and score
);

CREATE TABLE descriptors (
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    model TEXT NOT NULL,
    vector BLOB NOT NULL,       -- little-endian float16
    PRIMARY KEY (passage, model)
) WITHOUT ROWID;

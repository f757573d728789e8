-- Format 1. Times are UTC; `_s` counts seconds into the recording.

-- One row for each analysis. One that is to replace another is not `shown` until it does.
CREATE TABLE recordings (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    shown INTEGER NOT NULL,
    camera TEXT NOT NULL,
    given_start TEXT,           -- ISO 8601, or NULL where undated
    start_epoch_s REAL,         -- after corrections of the clock
    parts TEXT NOT NULL,        -- JSON, as are settings, timing, drawing, coverage, gaps, losses
    settings TEXT NOT NULL,
    timing TEXT NOT NULL,
    timezone TEXT NOT NULL,
    drawing TEXT NOT NULL,
    complete INTEGER NOT NULL DEFAULT 0,
    coverage TEXT NOT NULL DEFAULT '[]',
    gaps TEXT NOT NULL DEFAULT '[]',
    losses TEXT NOT NULL DEFAULT '[]',
    still TEXT,
    width INTEGER NOT NULL DEFAULT 0,
    height INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX recordings_shown ON recordings (id) WHERE shown;

-- What searches filter on and recounts change. It is kept narrow, so that a scan is quick.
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
    detected_class TEXT,        -- NULL for a passage that a user added
    corrected INTEGER NOT NULL DEFAULT 0,
    dropped INTEGER NOT NULL DEFAULT 0,
    measures TEXT NOT NULL,     -- JSON: crossings, turn and speed
    UNIQUE (id, recording)
);
CREATE INDEX passages_by_recording ON passages (recording, first_seen_s);

CREATE TABLE details (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    attributes TEXT NOT NULL,   -- JSON, as are bestshots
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

-- An index of the passages' measures, in the order in which counting reads them.
CREATE TABLE series (
    key INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE   -- JSON: kind, name, origin, destination and class
);
CREATE TABLE events (
    recording INTEGER NOT NULL,
    series INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    speed_tenths INTEGER NOT NULL,  -- of a km/h; -1 where unknown
    PRIMARY KEY (recording, series, time_ms, passage)
) WITHOUT ROWID;
CREATE INDEX events_by_passage ON events (passage);

-- Never deleted. A correction of a clock has a row for each recording, under one number.
CREATE TABLE corrections (
    number INTEGER NOT NULL,
    recording TEXT NOT NULL,    -- its id
    made_at TEXT NOT NULL,
    author TEXT NOT NULL,
    note TEXT,
    camera TEXT NOT NULL,
    action TEXT NOT NULL,       -- class, drop, add or clock
    passage TEXT,               -- its id
    value TEXT NOT NULL,        -- JSON: the class, or the clock's shift in seconds
    summary TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'standing',  -- or undone, or replaced by a new analysis
    PRIMARY KEY (number, recording)
);
CREATE INDEX corrections_by_recording ON corrections (recording);

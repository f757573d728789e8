-- From format 1 to 2. postgres_1.sql shows the same tables as they are afterwards.

ALTER TABLE recordings ADD COLUMN expired_to_s REAL;
ALTER TABLE recordings ADD COLUMN run INTEGER NOT NULL DEFAULT 0;
CREATE TABLE removed_runs (recording TEXT, run INTEGER, PRIMARY KEY (recording, run));

ALTER TABLE passages ADD COLUMN change INTEGER NOT NULL DEFAULT 0;
ALTER TABLE passages ADD COLUMN first_epoch_s REAL;
ALTER TABLE passages ADD COLUMN last_epoch_s REAL;
ALTER TABLE passages ADD COLUMN make TEXT;
ALTER TABLE passages ADD COLUMN vehicle_model TEXT;
ALTER TABLE passages ADD COLUMN service TEXT;
ALTER TABLE passages ADD COLUMN viewpoint TEXT;
ALTER TABLE passages ADD COLUMN axle_count INTEGER;
ALTER TABLE passages ADD COLUMN pictured INTEGER NOT NULL DEFAULT 0;
UPDATE passages SET change = key,
    pictured = (SELECT bestshots != '[]' FROM details WHERE passage = key),
    (first_epoch_s, last_epoch_s) = (
        SELECT start_epoch_s + first_seen_s, start_epoch_s + last_seen_s
        FROM recordings WHERE recordings.key = recording
    );
CREATE INDEX passages_by_change ON passages (change);
CREATE INDEX passages_by_time ON passages (first_epoch_s);

ALTER TABLE details ADD COLUMN findings TEXT;

CREATE TABLE own_attributes (
    passage INTEGER NOT NULL REFERENCES passages ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (passage, name)
) WITHOUT ROWID;

ALTER TABLE descriptors ADD COLUMN main INTEGER NOT NULL DEFAULT 1;
CREATE TABLE descriptor_counts (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    model TEXT NOT NULL,
    main INTEGER NOT NULL,
    passages INTEGER NOT NULL,
    PRIMARY KEY (recording, model, main)
) WITHOUT ROWID;
INSERT INTO descriptor_counts
    SELECT recording, model, 1, count(*)
    FROM descriptors JOIN passages ON passage = key GROUP BY recording, model;

-- It is filled again from the passages' measures.
DROP TABLE events;
CREATE TABLE events (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    hour INTEGER NOT NULL,
    series INTEGER NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (recording, hour, series)
);

CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
INSERT INTO counters SELECT 'change', coalesce(max(key), 0) FROM passages;
INSERT INTO counters VALUES ('purge', abs(random() / 2));

CREATE TABLE removals (
    change INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    recording INTEGER NOT NULL,
    removed_epoch_s REAL NOT NULL
);
CREATE INDEX removals_by_id ON removals (id);

CREATE TABLE holds (
    passage INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    made_at TEXT NOT NULL,
    author TEXT NOT NULL,
    note TEXT
);
CREATE TABLE tombstones (
    id TEXT PRIMARY KEY,
    made_at TEXT NOT NULL,
    author TEXT NOT NULL,
    note TEXT
);

CREATE TABLE doomed_pictures (image TEXT PRIMARY KEY);

CREATE TABLE minutes (
    minute INTEGER PRIMARY KEY,
    version INTEGER NOT NULL,
    linked INTEGER NOT NULL DEFAULT 0
);
INSERT INTO minutes (minute, version)
    SELECT DISTINCT floor(first_epoch_s / 60), 1 FROM passages WHERE first_epoch_s NOTNULL;
CREATE TABLE links (
    minute INTEGER NOT NULL,
    earlier TEXT NOT NULL,
    later TEXT NOT NULL,
    earlier_camera TEXT NOT NULL,
    later_camera TEXT NOT NULL,
    earlier_epoch_s REAL NOT NULL,
    later_epoch_s REAL NOT NULL,
    earlier_class TEXT NOT NULL,
    later_class TEXT NOT NULL,
    probability REAL NOT NULL
);
CREATE INDEX links_by_minute ON links (minute);
CREATE INDEX links_by_earlier ON links (earlier);
CREATE INDEX links_by_later ON links (later);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE keys (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    made_epoch_s REAL NOT NULL,
    expires_epoch_s REAL NOT NULL,
    revoked INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE invitations (digest TEXT PRIMARY KEY, expires_epoch_s REAL NOT NULL);
CREATE TABLE audit (
    number INTEGER PRIMARY KEY,
    epoch_s REAL NOT NULL,
    name TEXT NOT NULL,
    key_id TEXT,
    address TEXT,
    action TEXT NOT NULL,
    details TEXT NOT NULL,
    passages TEXT NOT NULL
);
CREATE TABLE feeds (id TEXT PRIMARY KEY, settings TEXT NOT NULL);

-- Times are UTC. `_s` counts seconds into the recording, and `_epoch_s` from 1970.
-- Texts that hold JSON are laid out by encoding.py.

-- One row for each analysis. One that is to replace another is not `shown` until it does.
CREATE TABLE recordings (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    id text COLLATE "C" NOT NULL,
    shown boolean NOT NULL,
    camera text COLLATE "C" NOT NULL,
    given_start text,                -- ISO 8601, or NULL where undated
    start_epoch_s double precision,  -- after corrections of the clock
    parts text NOT NULL,             -- JSON, as are settings, timing, drawing, coverage, gaps, losses
    settings text NOT NULL,
    timing text NOT NULL,
    timezone text NOT NULL,
    drawing text NOT NULL,
    complete boolean NOT NULL DEFAULT false,
    coverage text NOT NULL DEFAULT '[]',
    gaps text NOT NULL DEFAULT '[]',
    losses text NOT NULL DEFAULT '[]',
    still text,
    width integer NOT NULL DEFAULT 0,
    height integer NOT NULL DEFAULT 0,
    expired_to_s double precision,
    run bigint NOT NULL DEFAULT 0    -- the cluster's number for this analysis
);
CREATE INDEX ON recordings (id, run);
CREATE UNIQUE INDEX ON recordings (id) WHERE shown;
CREATE INDEX ON recordings (id) WHERE NOT shown;
CREATE INDEX ON recordings (camera);

-- Late messages of these are dropped.
CREATE TABLE removed_runs (recording text, run bigint, PRIMARY KEY (recording, run));

-- What searches filter on and recounts change. It is narrow and not partitioned, so that
-- an id or a change is found in one index. A key's upper 24 bits are the passage's day.
CREATE TABLE passages (
    key bigint PRIMARY KEY,
    recording bigint NOT NULL REFERENCES recordings ON DELETE CASCADE,
    change bigint NOT NULL,
    first_seen_s double precision NOT NULL,
    last_seen_s double precision NOT NULL,
    first_epoch_s double precision,
    last_epoch_s double precision,
    revision integer NOT NULL,
    axle_count integer,
    final boolean NOT NULL,
    moved boolean NOT NULL,
    pictured boolean NOT NULL,
    corrected boolean NOT NULL DEFAULT false,
    dropped boolean NOT NULL DEFAULT false,
    id text COLLATE "C" NOT NULL,
    vehicle_class text NOT NULL,
    detected_class text,             -- NULL for a passage that a user added
    body_type text,                  -- case-folded, as are the next five
    colour text,
    make text,
    vehicle_model text,
    service text,
    viewpoint text,
    measures text NOT NULL,          -- JSON: crossings, turn and speed
    UNIQUE (id, recording)
);
CREATE INDEX ON passages (recording, first_seen_s);
CREATE INDEX ON passages (change);
CREATE INDEX ON passages (first_epoch_s);

CREATE TABLE details (
    passage bigint PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    attributes text NOT NULL,        -- JSON, as are bestshots and findings
    bestshots text NOT NULL,
    findings text,                   -- axles, and what cross-checks changed
    path bytea NOT NULL              -- rows of little-endian float64 time_s, then float32
                                     -- left, top, right and bottom in fractions, and score
) PARTITION BY RANGE (passage);

CREATE TABLE own_attributes (
    passage bigint NOT NULL REFERENCES passages ON DELETE CASCADE,
    name text NOT NULL,
    value text NOT NULL,
    PRIMARY KEY (passage, name)
);

-- Triggers copy the passage's columns that filters test, so that a search joins nothing.
CREATE TABLE descriptors (
    passage bigint NOT NULL REFERENCES passages ON DELETE CASCADE,
    recording bigint,
    first_seen_s double precision,
    last_seen_s double precision,
    first_epoch_s double precision,
    last_epoch_s double precision,
    main boolean NOT NULL,
    dropped boolean,
    axle_count smallint,
    model text COLLATE "C" NOT NULL,
    vehicle_class text COLLATE "C",
    body_type text COLLATE "C",
    colour text COLLATE "C",
    make text COLLATE "C",
    vehicle_model text COLLATE "C",
    service text COLLATE "C",
    viewpoint text COLLATE "C",
    vector halfvec NOT NULL,
    PRIMARY KEY (passage, model)
) PARTITION BY RANGE (passage);
ALTER TABLE descriptors ALTER vector SET STORAGE MAIN;

CREATE TABLE descriptor_counts (
    recording bigint NOT NULL REFERENCES recordings ON DELETE CASCADE,
    model text NOT NULL,
    main boolean NOT NULL,
    passages bigint NOT NULL,
    PRIMARY KEY (recording, model, main)
);

-- The partitions of details and descriptors. A passage stays in the day that it arrived
-- in, so a corrected clock or a long stay widens that day's times.
CREATE TABLE days (
    day integer PRIMARY KEY,         -- from 1970; undated footage begins at 0
    from_epoch_s double precision NOT NULL,
    to_epoch_s double precision NOT NULL
);
CREATE TABLE indexed_days (
    day integer NOT NULL REFERENCES days ON DELETE CASCADE,
    model text NOT NULL,
    PRIMARY KEY (day, model)
);

CREATE FUNCTION copy_filtered_columns() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    SELECT recording, first_seen_s, last_seen_s, first_epoch_s, last_epoch_s, dropped,
        axle_count, vehicle_class, body_type, colour, make, vehicle_model, service,
        viewpoint
    INTO NEW.recording, NEW.first_seen_s, NEW.last_seen_s, NEW.first_epoch_s,
        NEW.last_epoch_s, NEW.dropped, NEW.axle_count, NEW.vehicle_class, NEW.body_type,
        NEW.colour, NEW.make, NEW.vehicle_model, NEW.service, NEW.viewpoint
    FROM roadsight.passages WHERE key = NEW.passage;
    RETURN NEW;
END $$;
CREATE TRIGGER copy_filtered_columns BEFORE INSERT ON descriptors
    FOR EACH ROW EXECUTE FUNCTION copy_filtered_columns();

CREATE FUNCTION copy_correction() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE roadsight.descriptors
    SET vehicle_class = NEW.vehicle_class, dropped = NEW.dropped,
        first_epoch_s = NEW.first_epoch_s, last_epoch_s = NEW.last_epoch_s
    WHERE passage = NEW.key;
    RETURN NULL;
END $$;
CREATE TRIGGER copy_correction
    AFTER UPDATE OF vehicle_class, dropped, first_epoch_s ON passages
    FOR EACH ROW EXECUTE FUNCTION copy_correction();

-- By whole hours, so that few passages have to write.
CREATE FUNCTION widen_day() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE roadsight.days
    SET from_epoch_s = least(from_epoch_s, floor(NEW.first_epoch_s / 3600) * 3600),
        to_epoch_s = greatest(to_epoch_s, ceil(NEW.last_epoch_s / 3600) * 3600)
    WHERE day = NEW.key >> 40
        AND (NEW.first_epoch_s < from_epoch_s OR NEW.last_epoch_s > to_epoch_s);
    RETURN NULL;
END $$;
CREATE TRIGGER widen_day AFTER INSERT OR UPDATE OF first_epoch_s ON passages FOR EACH ROW
    WHEN (NEW.first_epoch_s < (NEW.key >> 40) * 86400
        OR NEW.last_epoch_s > ((NEW.key >> 40) + 1) * 86400)
    EXECUTE FUNCTION widen_day();

-- What counting reads. It outlives erased and expired passages.
CREATE TABLE series (
    key bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE        -- JSON: kind, name, origin, destination and class
);
CREATE TABLE events (
    recording bigint NOT NULL REFERENCES recordings ON DELETE CASCADE,
    hour integer NOT NULL,           -- of the recording
    series bigint NOT NULL,
    content bytea NOT NULL,          -- rows of little-endian int64 passage and time in
                                     -- ms, then int32 tenths of a km/h, or -1
    PRIMARY KEY (recording, hour, series)
) WITH (fillfactor = 70);

-- Never deleted. A correction of a clock has a row for each recording, under one number.
CREATE TABLE corrections (
    number integer NOT NULL,
    recording text NOT NULL,         -- its id
    made_at text NOT NULL,
    author text NOT NULL,
    note text,
    camera text NOT NULL,
    action text NOT NULL,            -- class, drop, add or clock
    passage text,                    -- its id
    value text NOT NULL,             -- JSON: the class, or the clock's shift in seconds
    summary text NOT NULL,
    state text NOT NULL DEFAULT 'standing',  -- or undone, or replaced by a new analysis
    PRIMARY KEY (number, recording)
);
CREATE INDEX ON corrections (recording);

-- `change` numbers changes to passages; `purge` rises whenever descriptors are deleted.
CREATE TABLE counters (name text PRIMARY KEY, value bigint NOT NULL);
INSERT INTO counters VALUES ('change', 0), ('purge', 0);

CREATE TABLE removals (
    change bigint PRIMARY KEY,
    id text NOT NULL,
    recording bigint NOT NULL,
    removed_epoch_s double precision NOT NULL
);
CREATE INDEX ON removals (id);

CREATE TABLE holds (
    passage bigint PRIMARY KEY REFERENCES passages ON DELETE CASCADE,
    made_at text NOT NULL,
    author text NOT NULL,
    note text
);
CREATE TABLE tombstones (
    id text PRIMARY KEY,
    made_at text NOT NULL,
    author text NOT NULL,
    note text
);
-- No row names these any more. They stay here until their files are known to be gone.
CREATE TABLE doomed_pictures (image text PRIMARY KEY);

CREATE TABLE minutes (
    minute bigint PRIMARY KEY,
    version bigint NOT NULL,
    linked bigint NOT NULL DEFAULT 0
);
CREATE INDEX ON minutes (minute) WHERE version > linked;
CREATE TABLE links (
    minute bigint NOT NULL,
    earlier text COLLATE "C" NOT NULL,
    later text COLLATE "C" NOT NULL,
    earlier_camera text NOT NULL,
    later_camera text NOT NULL,
    earlier_epoch_s double precision NOT NULL,
    later_epoch_s double precision NOT NULL,
    earlier_class text NOT NULL,
    later_class text NOT NULL,
    probability double precision NOT NULL
);
CREATE INDEX ON links (minute);
CREATE INDEX ON links (earlier);
CREATE INDEX ON links (later);

-- The format, the place of the pictures, and retention.
CREATE TABLE settings (name text PRIMARY KEY, value text NOT NULL);

-- Used only where no folder or bucket was named.
CREATE TABLE pictures (image text COLLATE "C" PRIMARY KEY, jpeg bytea NOT NULL);
ALTER TABLE pictures ALTER jpeg SET STORAGE EXTERNAL;

-- Keys and the first admin's links are kept as SHA-256 digests.
CREATE TABLE keys (
    id text PRIMARY KEY,
    digest text NOT NULL UNIQUE,
    name text NOT NULL,
    role text NOT NULL,              -- counts, viewer or admin
    made_epoch_s double precision NOT NULL,
    expires_epoch_s double precision NOT NULL,
    revoked boolean NOT NULL DEFAULT false
);
CREATE TABLE invitations (digest text PRIMARY KEY, expires_epoch_s double precision NOT NULL);
-- Never changed or deleted.
CREATE TABLE audit (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    epoch_s double precision NOT NULL,
    name text NOT NULL,              -- the key's, or the login of a command's user
    key_id text,
    address text,
    action text NOT NULL,
    details text NOT NULL,           -- JSON
    passages text NOT NULL           -- the ids of those shown or changed, between spaces
);
-- The streams that `roadsight serve` reads, as JSON, with their logins.
CREATE TABLE feeds (id text PRIMARY KEY, settings text NOT NULL);

CREATE SCHEMA IF NOT EXISTS cluster;

-- Begun from the clock, so that a new database outranks what Redis and Kafka still hold.
DO $$ BEGIN
    EXECUTE format(
        'CREATE SEQUENCE IF NOT EXISTS cluster.epochs START %s',
        floor(extract(epoch FROM now()))
    );
END $$;

CREATE TABLE IF NOT EXISTS cluster.checkpoints (
    name text PRIMARY KEY,
    epoch bigint NOT NULL,
    content bytea
);

CREATE TABLE IF NOT EXISTS cluster.cameras (
    id text PRIMARY KEY,
    -- NULL once it is removed, until its last run has been ended.
    settings text,
    version bigint NOT NULL DEFAULT nextval('cluster.epochs')
);

-- The cameras of ROADSIGHT_CONFIG, as that file last had them.
CREATE TABLE IF NOT EXISTS cluster.seeds (camera text PRIMARY KEY, digest bytea NOT NULL);

-- The files that have been sent, or are being sent.
CREATE TABLE IF NOT EXISTS cluster.runs (
    camera text NOT NULL,
    recording text NOT NULL,
    version bigint NOT NULL,
    content text NOT NULL,
    run bigint NOT NULL,
    done boolean NOT NULL,
    PRIMARY KEY (camera, recording)
);

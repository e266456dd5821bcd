-- +goose Up
CREATE TABLE endpoints (
    key       TEXT PRIMARY KEY,
    channel   TEXT NOT NULL,
    holder_id TEXT NOT NULL UNIQUE,
    owner_id  TEXT NOT NULL,
    sealed    TEXT NOT NULL,
    since     INTEGER NOT NULL
) STRICT;
CREATE INDEX endpoints_by_owner ON endpoints (owner_id, key);
CREATE INDEX endpoints_by_channel ON endpoints (channel, key);

CREATE TABLE deliveries (
    id          TEXT PRIMARY KEY,
    channel     TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    holder_id   TEXT NOT NULL,
    account_id  TEXT NOT NULL,
    topic       TEXT NOT NULL,
    subject_id  TEXT NOT NULL,
    state       TEXT NOT NULL,
    status_code INTEGER NOT NULL,
    reason      TEXT NOT NULL,
    attempts    INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    expires_at  INTEGER NOT NULL,
    version     INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX deliveries_due ON deliveries (due_at, channel, endpoint) WHERE state = 'PENDING';
CREATE INDEX deliveries_by_holder ON deliveries (holder_id);
CREATE INDEX deliveries_by_account ON deliveries (account_id);
CREATE INDEX deliveries_by_expiry ON deliveries (expires_at);

-- +goose Up
CREATE TABLE partners (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL UNIQUE,
    first_party  INTEGER NOT NULL,
    scopes       TEXT NOT NULL,
    quota_points INTEGER NOT NULL,
    quota_window INTEGER NOT NULL, -- In nanoseconds.
    secrets      TEXT NOT NULL,
    version      INTEGER NOT NULL
) STRICT;

CREATE TABLE documents (
    partner_id TEXT NOT NULL,
    id         TEXT NOT NULL,
    name       TEXT NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (partner_id, id)
) STRICT;

CREATE TABLE usage (
    day        TEXT NOT NULL,
    partner_id TEXT NOT NULL,
    operation  TEXT NOT NULL,
    writer     TEXT NOT NULL,
    requests   INTEGER NOT NULL,
    cost       INTEGER NOT NULL,
    refused    INTEGER NOT NULL,
    PRIMARY KEY (day, partner_id, operation, writer)
) STRICT, WITHOUT ROWID;

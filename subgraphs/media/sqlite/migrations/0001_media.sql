-- +goose Up
CREATE TABLE media (
    id               TEXT PRIMARY KEY,
    owner_id         TEXT NOT NULL,
    alt_text         TEXT,
    status           TEXT NOT NULL,
    failure          TEXT,
    kind             TEXT,
    width            INTEGER,
    height           INTEGER,
    duration_seconds REAL,
    files            TEXT NOT NULL,
    version          INTEGER NOT NULL
) STRICT;

-- +goose Up
CREATE TABLE outbox (
    id    TEXT PRIMARY KEY,
    event TEXT NOT NULL
) STRICT, WITHOUT ROWID;

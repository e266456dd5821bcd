-- +goose Up
CREATE TABLE erasures (
    account_id TEXT PRIMARY KEY,
    stage      INTEGER NOT NULL,
    due_at     INTEGER NOT NULL,
    version    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

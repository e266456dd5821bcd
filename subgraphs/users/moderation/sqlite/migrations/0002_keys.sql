-- +goose Up
-- The report or invitation that each idempotency key stands for. A report can have several.
CREATE TABLE moderation_keys (
    account_id TEXT NOT NULL,
    key        TEXT NOT NULL,
    made_id    TEXT NOT NULL,
    PRIMARY KEY (account_id, key)
) STRICT, WITHOUT ROWID;

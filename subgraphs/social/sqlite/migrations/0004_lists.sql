-- +goose Up
CREATE TABLE lists (
    id              TEXT PRIMARY KEY,
    owner_id        TEXT NOT NULL,
    name            TEXT NOT NULL,
    idempotency_key TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX lists_by_owner ON lists (owner_id, id);

CREATE TABLE list_members (
    list_id    TEXT NOT NULL REFERENCES lists ON DELETE CASCADE,
    account_id TEXT NOT NULL,
    owner_id   TEXT NOT NULL,
    position   TEXT NOT NULL,
    PRIMARY KEY (list_id, account_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX list_members_in_order ON list_members (list_id, position);
CREATE INDEX list_members_by_account ON list_members (account_id, owner_id);

-- +goose Up
-- What timelines lack: each chunk that is owed, and under the empty chunk the highest pulled position.
-- It starts empty, since no timeline outlives this upgrade.
CREATE TABLE unpushed (
    account_id TEXT NOT NULL,
    chunk      TEXT NOT NULL,
    position   TEXT NOT NULL,
    PRIMARY KEY (account_id, chunk)
) STRICT, WITHOUT ROWID;
DROP TABLE pulled_accounts;

CREATE TABLE markers (
    owner_id TEXT NOT NULL,
    name     TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (owner_id, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX changes_by_post ON changes (post_id);

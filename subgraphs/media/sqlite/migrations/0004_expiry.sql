-- +goose Up
-- When media is next checked for use, in milliseconds: 0 if it never has been, -1 once it is condemned.
ALTER TABLE media ADD COLUMN due INTEGER NOT NULL DEFAULT 0;
CREATE INDEX media_by_due ON media (due, id);

CREATE TABLE uploads (
    id         TEXT PRIMARY KEY,
    owner_id   TEXT NOT NULL,
    size       INTEGER NOT NULL,
    received   INTEGER NOT NULL,
    busy_until INTEGER NOT NULL,
    done       INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    parts      TEXT NOT NULL
) STRICT;
CREATE INDEX uploads_by_owner ON uploads (owner_id, done, expires_at);
CREATE INDEX uploads_by_expiry ON uploads (expires_at);

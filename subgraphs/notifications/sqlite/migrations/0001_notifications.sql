-- +goose Up
CREATE TABLE acts (
    notification_id TEXT NOT NULL,
    actor_id        TEXT NOT NULL,
    recipient_id    TEXT NOT NULL,
    kind            TEXT NOT NULL,
    post_id         TEXT NOT NULL,
    active          INTEGER NOT NULL,
    version         INTEGER NOT NULL,
    position        TEXT NOT NULL,
    UNIQUE (notification_id, actor_id)
) STRICT;
CREATE INDEX acts_by_position ON acts (recipient_id, notification_id, position) WHERE active;
CREATE INDEX acts_by_post ON acts (post_id) WHERE post_id != '';

-- One row for each notification that has an active act, at the position of the latest.
CREATE TABLE inbox (
    id           TEXT PRIMARY KEY,
    recipient_id TEXT NOT NULL,
    position     TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX inbox_by_position ON inbox (recipient_id, position);

CREATE TABLE read_marks (
    recipient_id TEXT PRIMARY KEY,
    position     TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE removed_posts (
    id TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

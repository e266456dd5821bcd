-- +goose Up
ALTER TABLE acts ADD COLUMN hidden INTEGER NOT NULL DEFAULT FALSE;
DROP INDEX acts_by_actor;
CREATE INDEX acts_by_actor ON acts (actor_id, recipient_id, notification_id);

CREATE TABLE change_log (
    epoch TEXT NOT NULL
) STRICT;
INSERT INTO change_log VALUES (hex(randomblob(8)));

CREATE TABLE heads (
    recipient_id TEXT PRIMARY KEY,
    sequence     INTEGER NOT NULL,
    trimmed      INTEGER NOT NULL DEFAULT 0 -- The highest sequence that has been dropped.
) STRICT, WITHOUT ROWID;

CREATE TABLE changes (
    recipient_id TEXT NOT NULL,
    subject      TEXT NOT NULL,
    kind         TEXT NOT NULL,
    sequence     INTEGER NOT NULL,
    appended_at  INTEGER NOT NULL,
    PRIMARY KEY (recipient_id, subject)
) STRICT, WITHOUT ROWID;
CREATE INDEX changes_by_sequence ON changes (recipient_id, sequence);
CREATE INDEX changes_by_age ON changes (appended_at);

CREATE TABLE preferences (
    user_id TEXT NOT NULL,
    kind    TEXT NOT NULL,
    inbox   INTEGER NOT NULL,
    push    INTEGER NOT NULL,
    PRIMARY KEY (user_id, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE listener_leases (
    id    TEXT PRIMARY KEY,
    until INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE listeners (
    session_id TEXT NOT NULL,
    lease_id   TEXT NOT NULL REFERENCES listener_leases ON DELETE CASCADE,
    PRIMARY KEY (session_id, lease_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX listeners_by_lease ON listeners (lease_id);

-- +goose Up
CREATE TABLE uses (
    slot         INTEGER PRIMARY KEY,
    key          TEXT NOT NULL UNIQUE,
    actor_id     TEXT NOT NULL,
    recipient_id TEXT NOT NULL,
    at           INTEGER NOT NULL,
    lasting      INTEGER NOT NULL,
    version      INTEGER NOT NULL
) STRICT;
CREATE INDEX uses_by_actor ON uses (actor_id);
CREATE INDEX uses_by_recipient ON uses (recipient_id) WHERE recipient_id != '';
CREATE INDEX passing_uses ON uses (at) WHERE NOT lasting;

-- Each row repeats what a tally needs of its use, so that one range of an index answers it.
CREATE TABLE subjects (
    subject  TEXT NOT NULL,
    actor_id TEXT NOT NULL,
    use      INTEGER NOT NULL REFERENCES uses ON DELETE CASCADE,
    post_id  TEXT NOT NULL,
    at       INTEGER NOT NULL,
    PRIMARY KEY (subject, actor_id, use)
) STRICT, WITHOUT ROWID;
CREATE INDEX subjects_by_use ON subjects (use);
CREATE INDEX subjects_by_time ON subjects (at, post_id);

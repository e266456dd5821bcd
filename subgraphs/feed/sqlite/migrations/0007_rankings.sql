-- +goose Up
-- Times are milliseconds since the Unix epoch.
CREATE TABLE rankings (
    reader_id TEXT NOT NULL,
    made      INTEGER NOT NULL,
    format    INTEGER NOT NULL,
    starter   INTEGER NOT NULL,
    asked     INTEGER NOT NULL,
    picks     TEXT NOT NULL, -- A JSON array.
    PRIMARY KEY (reader_id, made)
) STRICT;
CREATE INDEX rankings_by_age ON rankings (made, asked);

CREATE TABLE served (
    reader_id TEXT NOT NULL,
    post_id   TEXT NOT NULL,
    author_id TEXT NOT NULL,
    served_at INTEGER NOT NULL,
    PRIMARY KEY (reader_id, post_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX served_by_author ON served (author_id);
CREATE INDEX served_by_age ON served (served_at);

-- +goose Up
CREATE TABLE posts (
    id                 TEXT PRIMARY KEY,
    position           TEXT NOT NULL,
    author_id          TEXT NOT NULL,
    text               TEXT NOT NULL,
    visibility         TEXT NOT NULL,
    hashtags           TEXT NOT NULL, -- These three are JSON arrays.
    mention_ids        TEXT NOT NULL,
    media_ids          TEXT NOT NULL,
    reply_to_id        TEXT NOT NULL,
    reply_to_author_id TEXT NOT NULL,
    quote_id           TEXT NOT NULL,
    quote_author_id    TEXT NOT NULL,
    idempotency_key    TEXT NOT NULL,
    deleted            INTEGER NOT NULL DEFAULT FALSE,
    version            INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE INDEX posts_by_author ON posts (author_id, position) WHERE NOT deleted;
CREATE INDEX posts_by_parent ON posts (reply_to_id, position) WHERE reply_to_id != '' AND NOT deleted;
CREATE UNIQUE INDEX posts_by_key ON posts (author_id, idempotency_key) WHERE idempotency_key != '';

CREATE TABLE attachments (
    media_id TEXT PRIMARY KEY,
    post_id  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE reactions (
    post_id  TEXT NOT NULL,
    kind     TEXT NOT NULL,
    user_id  TEXT NOT NULL,
    position TEXT NOT NULL,
    active   INTEGER NOT NULL,
    version  INTEGER NOT NULL,
    PRIMARY KEY (post_id, kind, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX reactions_in_order ON reactions (post_id, kind, position) WHERE active;

-- Posts and reposts together, so that a feed is a merge of ranges of one index.
CREATE TABLE activity (
    account_id TEXT NOT NULL,
    position   TEXT NOT NULL,
    post_id    TEXT NOT NULL,
    PRIMARY KEY (account_id, position)
) STRICT, WITHOUT ROWID;

-- Each kind of reaction, and public replies.
CREATE TABLE counts (
    post_id TEXT NOT NULL,
    kind    TEXT NOT NULL,
    total   INTEGER NOT NULL,
    PRIMARY KEY (post_id, kind)
) STRICT, WITHOUT ROWID;

CREATE TABLE pulled_accounts (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- There is one writer, so these numbers rise in commit order.
CREATE TABLE changes (
    sequence    INTEGER PRIMARY KEY AUTOINCREMENT,
    key         TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    actor_id    TEXT NOT NULL,
    post_id     TEXT NOT NULL,
    appended_at INTEGER NOT NULL
) STRICT;
CREATE INDEX changes_by_actor ON changes (actor_id, sequence);

CREATE TABLE change_log (
    epoch   TEXT NOT NULL,
    trimmed INTEGER NOT NULL -- The highest sequence that has been dropped.
) STRICT;
INSERT INTO change_log VALUES (hex(randomblob(4)), 0);

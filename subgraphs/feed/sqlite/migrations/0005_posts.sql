-- +goose Up
ALTER TABLE posts ADD COLUMN content_warning TEXT NOT NULL DEFAULT '';
ALTER TABLE posts ADD COLUMN language TEXT NOT NULL DEFAULT '';
ALTER TABLE posts ADD COLUMN list_id TEXT NOT NULL DEFAULT '';
ALTER TABLE posts ADD COLUMN reply_rule TEXT NOT NULL DEFAULT '';
ALTER TABLE posts ADD COLUMN edits INTEGER NOT NULL DEFAULT 0;
-- These two are JSON.
ALTER TABLE posts ADD COLUMN edited_at TEXT NOT NULL DEFAULT 'null';
ALTER TABLE posts ADD COLUMN poll TEXT NOT NULL DEFAULT 'null';

-- What each reply, deleted or not, hangs from in its thread.
CREATE TABLE links (
    post_id   TEXT PRIMARY KEY,
    parent_id TEXT NOT NULL
) STRICT, WITHOUT ROWID;
INSERT INTO links SELECT id, reply_to_id FROM posts WHERE reply_to_id NOT IN ('', 'pst_erased');
CREATE INDEX links_by_parent ON links (parent_id, post_id);

CREATE TABLE versions (
    post_id         TEXT NOT NULL,
    number          INTEGER NOT NULL,
    text            TEXT NOT NULL,
    content_warning TEXT NOT NULL,
    language        TEXT NOT NULL,
    created_at      INTEGER NOT NULL,
    idempotency_key TEXT NOT NULL, -- Of the edit that replaced it.
    PRIMARY KEY (post_id, number)
) STRICT;

CREATE TABLE votes (
    post_id  TEXT NOT NULL,
    user_id  TEXT NOT NULL,
    choices  INTEGER NOT NULL, -- A bit for each option.
    position TEXT NOT NULL,
    PRIMARY KEY (post_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX votes_by_choices ON votes (post_id, choices);
CREATE INDEX votes_by_user ON votes (user_id, position);

-- +goose Up
-- A post's slot is its rowid in post_terms. A deleted post keeps its row here, for its version.
CREATE TABLE posts (
    slot      INTEGER PRIMARY KEY,
    id        TEXT NOT NULL UNIQUE,
    author_id TEXT NOT NULL,
    version   INTEGER NOT NULL
) STRICT;

-- The ascii tokenizer leaves everything beyond ASCII alone, so this splits terms only at spaces.
CREATE VIRTUAL TABLE post_terms USING fts5 (
    terms, tags, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_#*'"
);

CREATE TABLE profiles (
    slot    INTEGER PRIMARY KEY,
    id      TEXT NOT NULL UNIQUE,
    handle  TEXT NOT NULL,
    version INTEGER NOT NULL
) STRICT;
CREATE INDEX profiles_by_handle ON profiles (handle, id);

CREATE VIRTUAL TABLE profile_terms USING fts5 (
    terms, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_#*'"
);

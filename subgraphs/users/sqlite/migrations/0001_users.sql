-- +goose Up
CREATE TABLE users (
    id            TEXT PRIMARY KEY,
    handle        TEXT NOT NULL,
    handle_key    TEXT NOT NULL UNIQUE,
    display_name  TEXT NOT NULL,
    bio           TEXT NOT NULL,
    avatar_id     TEXT NOT NULL,
    email         TEXT,
    email_key     TEXT UNIQUE,
    password_hash TEXT NOT NULL,
    version       INTEGER NOT NULL
) STRICT;
CREATE INDEX users_by_avatar ON users (avatar_id) WHERE avatar_id != '';

CREATE TABLE sessions (
    id            TEXT PRIMARY KEY,
    user_id       TEXT NOT NULL,
    device        TEXT NOT NULL,
    refresh_hash  TEXT NOT NULL,
    previous_hash TEXT NOT NULL,
    rotated_at    INTEGER NOT NULL,
    expires_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_expiry ON sessions (expires_at);

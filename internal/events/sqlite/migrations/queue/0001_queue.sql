-- +goose Up
CREATE TABLE messages (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    consumer TEXT NOT NULL,
    event    TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at   INTEGER NOT NULL, -- While the message is claimed, this is when the claim lapses.
    claimed  INTEGER NOT NULL DEFAULT FALSE
) STRICT;
CREATE INDEX messages_by_due ON messages (consumer, due_at);

CREATE TABLE dead_letters (
    id       INTEGER PRIMARY KEY,
    consumer TEXT NOT NULL,
    event    TEXT NOT NULL,
    cause    TEXT NOT NULL
) STRICT;

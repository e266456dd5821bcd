-- +goose Up
CREATE TABLE mqtt_sessions (
    account_id TEXT NOT NULL,
    app_id     TEXT NOT NULL,
    client     TEXT NOT NULL,
    holder     TEXT NOT NULL,
    state      TEXT NOT NULL,
    used_at    INTEGER NOT NULL,
    PRIMARY KEY (account_id, app_id, client)
) STRICT;
CREATE INDEX mqtt_sessions_by_use ON mqtt_sessions (used_at);

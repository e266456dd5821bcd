-- +goose Up
CREATE TABLE reports (
    id          TEXT PRIMARY KEY,
    reporter_id TEXT NOT NULL,
    account_id  TEXT NOT NULL,
    post_id     TEXT NOT NULL,
    reason      TEXT NOT NULL,
    comment     TEXT NOT NULL,
    status      TEXT NOT NULL
) STRICT;
CREATE INDEX reports_by_status ON reports (status, id);
CREATE INDEX reports_by_reporter ON reports (reporter_id, id);
CREATE INDEX reports_by_account ON reports (account_id, reporter_id);

CREATE TABLE invitations (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    creator_id TEXT NOT NULL,
    uses       INTEGER NOT NULL,
    used       INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    revoked    INTEGER NOT NULL
) STRICT;
CREATE INDEX invitations_by_creator ON invitations (creator_id);

CREATE TABLE audit_log (
    id            TEXT PRIMARY KEY,
    actor_id      TEXT NOT NULL,
    action        TEXT NOT NULL,
    account_id    TEXT NOT NULL,
    post_id       TEXT NOT NULL,
    report_id     TEXT NOT NULL,
    invitation_id TEXT NOT NULL,
    role          TEXT NOT NULL,
    reason        TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- +goose Up
CREATE TABLE oauth_codes (
    hash         TEXT PRIMARY KEY,
    user_id      TEXT NOT NULL,
    epoch        INTEGER NOT NULL,
    client_id    TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    scope        TEXT NOT NULL,
    challenge    TEXT NOT NULL,
    nonce        TEXT NOT NULL,
    signed_in_at INTEGER NOT NULL,
    expires_at   INTEGER NOT NULL,
    session_id   TEXT NOT NULL
) STRICT;
CREATE INDEX oauth_codes_by_user ON oauth_codes (user_id);
CREATE INDEX oauth_codes_by_expiry ON oauth_codes (expires_at);

CREATE TABLE oauth_keys (
    number     INTEGER PRIMARY KEY,
    signs_from INTEGER NOT NULL,
    sealed     TEXT NOT NULL
) STRICT;

CREATE TABLE oauth_links (
    subject   TEXT PRIMARY KEY,
    user_id   TEXT NOT NULL, -- Empty once the account has been erased.
    erased_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX oauth_links_by_user ON oauth_links (user_id, erased_at);

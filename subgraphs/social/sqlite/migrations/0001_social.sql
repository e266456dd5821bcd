-- +goose Up
CREATE TABLE accounts (
    id        TEXT PRIMARY KEY,
    followers INTEGER NOT NULL DEFAULT 0,
    following INTEGER NOT NULL DEFAULT 0,
    version   INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX accounts_by_followers ON accounts (followers DESC, id);

CREATE TABLE follows (
    from_id  TEXT NOT NULL,
    to_id    TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (from_id, to_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX follows_from ON follows (from_id, position);
CREATE INDEX follows_to ON follows (to_id, position);

CREATE TABLE blocks (
    from_id  TEXT NOT NULL,
    to_id    TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (from_id, to_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX blocks_from ON blocks (from_id, position);

-- Counts and versions move with the rows, so they cannot drift.
-- +goose StatementBegin
CREATE TRIGGER follow_added AFTER INSERT ON follows BEGIN
    INSERT INTO accounts (id, following, version) VALUES (NEW.from_id, 1, 1)
        ON CONFLICT DO UPDATE SET following = following + 1, version = version + 1;
    INSERT INTO accounts (id, followers) VALUES (NEW.to_id, 1) ON CONFLICT DO UPDATE SET followers = followers + 1;
END;
CREATE TRIGGER follow_removed AFTER DELETE ON follows BEGIN
    UPDATE accounts SET following = following - 1, version = version + 1 WHERE id = OLD.from_id;
    UPDATE accounts SET followers = followers - 1 WHERE id = OLD.to_id;
END;
CREATE TRIGGER block_added AFTER INSERT ON blocks BEGIN
    INSERT INTO accounts (id, version) VALUES (NEW.from_id, 1) ON CONFLICT DO UPDATE SET version = version + 1;
END;
CREATE TRIGGER block_removed AFTER DELETE ON blocks BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.from_id;
END;
-- +goose StatementEnd

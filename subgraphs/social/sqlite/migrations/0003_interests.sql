-- +goose Up
CREATE TABLE requests (
    from_id  TEXT NOT NULL,
    to_id    TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (from_id, to_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_from ON requests (from_id, position);
CREATE INDEX requests_to ON requests (to_id, position);

-- ends_at is in milliseconds since the Unix epoch, and the largest integer for what never lapses.
CREATE TABLE mutes (
    from_id      TEXT NOT NULL,
    to_id        TEXT NOT NULL,
    position     TEXT NOT NULL,
    ends_at      INTEGER NOT NULL,
    reposts_only INTEGER NOT NULL,
    PRIMARY KEY (from_id, to_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX mutes_from ON mutes (from_id, position);
CREATE INDEX mutes_to ON mutes (to_id);

CREATE TABLE terms (
    account_id TEXT NOT NULL,
    kind       TEXT NOT NULL,
    key        TEXT NOT NULL,
    text       TEXT NOT NULL,
    ends_at    INTEGER NOT NULL,
    position   TEXT NOT NULL,
    PRIMARY KEY (account_id, kind, key)
) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER follow_ends_request AFTER INSERT ON follows BEGIN
    DELETE FROM requests WHERE from_id = NEW.from_id AND to_id = NEW.to_id;
END;
CREATE TRIGGER block_ends_requests AFTER INSERT ON blocks BEGIN
    DELETE FROM requests WHERE from_id = NEW.from_id AND to_id = NEW.to_id;
    DELETE FROM requests WHERE from_id = NEW.to_id AND to_id = NEW.from_id;
END;
CREATE TRIGGER request_added AFTER INSERT ON requests BEGIN
    INSERT INTO accounts (id, version) VALUES (NEW.from_id, 1) ON CONFLICT DO UPDATE SET version = version + 1;
END;
CREATE TRIGGER request_removed AFTER DELETE ON requests BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.from_id;
END;
CREATE TRIGGER mute_added AFTER INSERT ON mutes BEGIN
    INSERT INTO accounts (id, version) VALUES (NEW.from_id, 1) ON CONFLICT DO UPDATE SET version = version + 1;
END;
CREATE TRIGGER mute_changed AFTER UPDATE ON mutes BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.from_id;
END;
CREATE TRIGGER mute_removed AFTER DELETE ON mutes BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.from_id;
END;
CREATE TRIGGER term_added AFTER INSERT ON terms BEGIN
    INSERT INTO accounts (id, version) VALUES (NEW.account_id, 1) ON CONFLICT DO UPDATE SET version = version + 1;
END;
CREATE TRIGGER term_changed AFTER UPDATE ON terms BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.account_id;
END;
CREATE TRIGGER term_removed AFTER DELETE ON terms BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.account_id;
END;
-- +goose StatementEnd

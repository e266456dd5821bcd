-- +goose Up
CREATE TABLE dismissals (
    from_id  TEXT NOT NULL,
    to_id    TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (from_id, to_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX dismissals_from ON dismissals (from_id, position);
CREATE INDEX dismissals_to ON dismissals (to_id);

CREATE TABLE rankings (
    account_id TEXT PRIMARY KEY,
    version    INTEGER NOT NULL,
    body       TEXT NOT NULL
) STRICT;

-- It has one row, for the latest round.
CREATE TABLE round (
    key       TEXT NOT NULL,
    chunks    INTEGER NOT NULL,
    remaining INTEGER NOT NULL
) STRICT;
INSERT INTO round VALUES ('', 0, 0);

-- Those of its chunks that remain.
CREATE TABLE chunks (number INTEGER PRIMARY KEY) STRICT;

-- +goose StatementBegin
CREATE TRIGGER dismissal_added AFTER INSERT ON dismissals BEGIN
    INSERT INTO accounts (id, version) VALUES (NEW.from_id, 1) ON CONFLICT DO UPDATE SET version = version + 1;
END;
CREATE TRIGGER dismissal_removed AFTER DELETE ON dismissals BEGIN
    UPDATE accounts SET version = version + 1 WHERE id = OLD.from_id;
END;
CREATE TRIGGER chunk_finished AFTER DELETE ON chunks BEGIN
    UPDATE round SET remaining = remaining - 1;
END;
-- +goose StatementEnd

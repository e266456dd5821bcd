-- +goose Up
ALTER TABLE sessions ADD COLUMN idempotency_key TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX sessions_by_key ON sessions (user_id, idempotency_key) WHERE idempotency_key != '';

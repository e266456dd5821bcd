-- +goose Up
ALTER TABLE media ADD COLUMN idempotency_key TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX media_by_key ON media (owner_id, idempotency_key) WHERE idempotency_key != '';
ALTER TABLE uploads ADD COLUMN idempotency_key TEXT NOT NULL DEFAULT '';
CREATE UNIQUE INDEX uploads_by_key ON uploads (owner_id, idempotency_key) WHERE idempotency_key != '';

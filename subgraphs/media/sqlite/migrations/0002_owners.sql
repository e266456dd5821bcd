-- +goose Up
CREATE INDEX media_by_owner ON media (owner_id, id);

-- +goose Up
CREATE INDEX blocks_to ON blocks (to_id);

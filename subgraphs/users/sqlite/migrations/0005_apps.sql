-- +goose Up
ALTER TABLE partners ADD COLUMN app TEXT NOT NULL DEFAULT '{}';

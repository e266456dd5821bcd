-- +goose NO TRANSACTION
-- +goose Up
-- Free space may hold copies of emails from before they were encrypted, and freed bytes were erased.
VACUUM;

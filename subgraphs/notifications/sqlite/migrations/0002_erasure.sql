-- +goose Up
CREATE INDEX acts_by_actor ON acts (actor_id);
CREATE INDEX acts_undone ON acts (recipient_id) WHERE NOT active;

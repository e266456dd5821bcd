-- +goose Up
-- Emoji, bookmarks and pins are further kinds of reaction. An emoji's kind is "emoji:" and then itself.
CREATE INDEX reactions_kept ON reactions (user_id, kind, position) WHERE active AND kind IN ('bookmark', 'pin');
CREATE INDEX reactions_emoji ON reactions (user_id, post_id) WHERE active AND kind GLOB 'emoji:*';

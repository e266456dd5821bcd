-- +goose Up
CREATE INDEX posts_deleted ON posts (author_id) WHERE deleted;
CREATE INDEX posts_answering ON posts (reply_to_author_id) WHERE reply_to_author_id != '';
CREATE INDEX posts_quoting ON posts (quote_author_id) WHERE quote_author_id != '';
CREATE INDEX posts_mentioning ON posts (mention_ids, id) WHERE mention_ids != '[]';
CREATE INDEX reactions_by_user ON reactions (user_id, position);

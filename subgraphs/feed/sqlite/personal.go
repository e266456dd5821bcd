package sqlite

import (
	"context"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// Authored implements feed.PersonalStore.
func (s *Store) Authored(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM posts WHERE author_id = ?1 AND NOT deleted
		UNION ALL SELECT id FROM posts WHERE author_id = ?1 AND deleted LIMIT +?2`, account, limit)
}

// Referring implements feed.PersonalStore. It walks the index of all the posts that mention anyone.
func (s *Store) Referring(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	posts, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM posts WHERE reply_to_author_id = ?1 AND reply_to_author_id != ''
		UNION ALL SELECT id FROM posts WHERE quote_author_id = ?1 AND quote_author_id != ''
		UNION ALL SELECT id FROM posts INDEXED BY posts_mentioning WHERE mention_ids != '[]' AND instr(mention_ids, json_quote(?1))
		LIMIT +?2`, account, limit)
	return id.Unique(posts), err
}

// Detach implements feed.PersonalStore.
func (s *Store) Detach(ctx context.Context, account id.ID, posts []id.ID) error {
	_, err := s.db.Exec(ctx, `
		UPDATE posts SET
			reply_to_id = iif(reply_to_author_id = ?1, ?2, reply_to_id), reply_to_author_id = iif(reply_to_author_id = ?1, '', reply_to_author_id),
			quote_id = iif(quote_author_id = ?1, ?2, quote_id), quote_author_id = iif(quote_author_id = ?1, '', quote_author_id),
			mention_ids = (SELECT json_group_array(value) FROM json_each(mention_ids) WHERE value != ?1)
		WHERE id IN (SELECT value FROM json_each(?3))`, account, feed.Erased, sqlitedb.JSON(&posts))
	return err
}

// ErasePosts implements feed.PersonalStore.
func (s *Store) ErasePosts(ctx context.Context, ids []id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		posts, err := sqlitedb.All(ctx, tx, storedFields,
			"DELETE FROM posts WHERE id IN (SELECT value FROM json_each(?)) RETURNING "+storedColumns, sqlitedb.JSON(&ids))
		if err != nil {
			return err
		}
		for _, post := range posts {
			if !post.Deleted {
				if err := listPost(tx, post, false); err != nil {
					return err
				}
			}
			if err := unlink(tx, post.ID); err != nil {
				return err
			}
			if _, err := tx.Exec("DELETE FROM attachments WHERE media_id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&post.MediaIDs)); err != nil {
				return err
			}
		}
		for _, table := range []string{"counts", "versions", "votes", "links"} {
			if _, err := tx.Exec("DELETE FROM "+table+" WHERE post_id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&ids)); err != nil {
				return err
			}
		}
		return nil
	})
}

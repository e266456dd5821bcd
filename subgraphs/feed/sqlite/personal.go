package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

const (
	selectGiven = "SELECT kind, post_id, user_id, position, active FROM reactions "
	// The rows stay, since the highest is the log's head.
	blankChanges = "UPDATE changes SET key = 'erased/' || sequence, actor_id = '', post_id = '' WHERE actor_id = ?1"
)

func givenFields(g *feed.Given) []any {
	return []any{&g.Kind, &g.PostID, &g.UserID, &g.Position, &g.Active}
}

// ReactionsBy implements feed.PersonalStore.
func (s *Store) ReactionsBy(ctx context.Context, query page.Query) ([]feed.Given, error) {
	return sqlitedb.All(ctx, s.db, givenFields, selectGiven+"WHERE user_id = ? AND position < ? ORDER BY position DESC LIMIT ?",
		query.Owner, cmp.Or(query.After, abovePositions), query.Limit)
}

// ReactionsTo implements feed.PersonalStore.
func (s *Store) ReactionsTo(ctx context.Context, posts []id.ID, limit int) ([]feed.Given, error) {
	return sqlitedb.All(ctx, s.db, givenFields, selectGiven+"WHERE post_id IN (SELECT value FROM json_each(?)) LIMIT ?", sqlitedb.JSON(&posts), limit)
}

// Authored implements feed.PersonalStore.
func (s *Store) Authored(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM posts WHERE author_id = ?1 AND NOT deleted
		UNION ALL SELECT id FROM posts WHERE author_id = ?1 AND deleted LIMIT ?2`, account, limit)
}

// Referring implements feed.PersonalStore. It walks the index of all the posts that mention anyone.
func (s *Store) Referring(ctx context.Context, account id.ID, limit int) ([]id.ID, error) {
	posts, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], `
		SELECT id FROM posts WHERE reply_to_author_id = ?1 AND reply_to_author_id != ''
		UNION ALL SELECT id FROM posts WHERE quote_author_id = ?1 AND quote_author_id != ''
		UNION ALL SELECT id FROM posts INDEXED BY posts_mentioning WHERE mention_ids != '[]' AND instr(mention_ids, json_quote(?1))
		LIMIT ?2`, account, limit)
	return id.Unique(posts), err
}

// EraseReactions implements feed.PersonalStore.
func (s *Store) EraseReactions(ctx context.Context, reactions []feed.Given) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, r := range reactions {
			was, _, err := sqlitedb.One(ctx, tx, func(g *feed.Given) []any { return []any{&g.Position, &g.Active} },
				"DELETE FROM reactions WHERE post_id = ? AND kind = ? AND user_id = ? RETURNING position, active", r.PostID, r.Kind, r.UserID)
			if was.Active {
				err = cmp.Or(count(tx, r.PostID, string(r.Kind), false), setActivity(tx, r.UserID, page.Entry{Position: was.Position, ID: r.PostID}, false))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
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
			if _, err := tx.Exec("DELETE FROM attachments WHERE media_id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&post.MediaIDs)); err != nil {
				return err
			}
		}
		_, err = tx.Exec("DELETE FROM counts WHERE post_id IN (SELECT value FROM json_each(?))", sqlitedb.JSON(&ids))
		return err
	})
}

// EraseChanges implements feed.PersonalStore.
func (s *Store) EraseChanges(ctx context.Context, actor, post id.ID) error {
	_, err := s.db.Exec(ctx, blankChanges+" AND post_id = ?2", actor, post)
	return err
}

// EraseAccount implements feed.PersonalStore. Idempotency keys have gone with their posts.
func (s *Store) EraseAccount(ctx context.Context, account id.ID) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec(blankChanges, account); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM pulled_accounts WHERE id = ?", account)
		return err
	})
}

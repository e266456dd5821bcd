// Package sqlite owns the embedded storage of posts, reactions and the log of feed changes.
package sqlite

import (
	"cmp"
	"context"
	"embed"

	"tidings/internal/events"
	outbox "tidings/internal/events/sqlite"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

//go:embed migrations
var migrations embed.FS

// Store implements feed.Store and feed.Log.
type Store struct {
	*outbox.Outbox
	db *sqlitedb.DB
}

// Open brings the tables up to date.
func Open(ctx context.Context, db *sqlitedb.DB) (*Store, error) {
	box, err := outbox.OpenOutbox(ctx, db)
	if err != nil {
		return nil, err
	}
	return &Store{Outbox: box, db: db}, db.Migrate(ctx, "feed", migrations, "migrations")
}

const postColumns = `id, author_id, text, visibility, hashtags, mention_ids, media_ids,
	reply_to_id, reply_to_author_id, quote_id, quote_author_id, content_warning, language, list_id, reply_rule, poll`

func postFields(p *feed.Post) []any {
	return []any{
		&p.ID, &p.AuthorID, &p.Text, &p.Visibility, sqlitedb.JSON(&p.Hashtags), sqlitedb.JSON(&p.MentionIDs), sqlitedb.JSON(&p.MediaIDs),
		&p.ReplyTo.PostID, &p.ReplyTo.AuthorID, &p.Quote.PostID, &p.Quote.AuthorID,
		&p.ContentWarning, &p.Language, &p.ListID, &p.ReplyRule, sqlitedb.JSON(&p.Poll),
	}
}

// CreatePost implements feed.Store.
func (s *Store) CreatePost(ctx context.Context, post *feed.Post, key string, event events.Event) (stored id.ID, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		added, err := tx.Exec("INSERT INTO posts ("+postColumns+", position, idempotency_key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
			append(postFields(post), post.ID.Key(), key)...)
		if err != nil {
			return err
		}
		if added == 0 {
			stored, err = postByKey(ctx, tx, post.AuthorID, key)
			return err
		}
		stored = post.ID
		for _, media := range post.MediaIDs {
			if attached, err := tx.Exec("INSERT INTO attachments VALUES (?, ?) ON CONFLICT DO NOTHING", media, post.ID); attached == 0 {
				return cmp.Or(err, feed.ErrMediaTaken)
			}
		}
		if post.ReplyTo.PostID != "" {
			if _, err := tx.Exec("INSERT INTO links VALUES (?, ?)", post.ID, post.ReplyTo.PostID); err != nil {
				return err
			}
		}
		if err := listPost(tx, post, true); err != nil {
			return err
		}
		return s.Record(tx, event.At(1))
	})
	return stored, err
}

// DeletePost implements feed.Store.
func (s *Store) DeletePost(ctx context.Context, postID id.ID, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		post, found, err := livePost(ctx, tx, postID)
		if !found {
			return err
		}
		if _, err := tx.Exec(`
			UPDATE posts SET deleted = TRUE, text = '', content_warning = '', language = '', hashtags = '[]', poll = 'null', version = version + 1
			WHERE id = ?`, postID); err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM versions WHERE post_id = ?", postID); err != nil {
			return err
		}
		if err := listPost(tx, post, false); err != nil {
			return err
		}
		return s.Record(tx, event.At(post.Version+1))
	})
}

func livePost(ctx context.Context, tx *sqlitedb.Tx, post id.ID) (*feed.Post, bool, error) {
	return sqlitedb.One(ctx, tx, storedFields, "SELECT "+storedColumns+" FROM posts WHERE id = ? AND NOT deleted", post)
}

// SetTakenDown implements feed.TakeDownStore.
func (s *Store) SetTakenDown(ctx context.Context, post id.ID, down bool, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		version, found, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int64],
			"UPDATE posts SET taken_down = ?2, version = version + 1 WHERE id = ?1 AND taken_down != ?2 AND NOT deleted RETURNING version", post, down)
		if !found {
			return err
		}
		return s.Record(tx, event.At(version))
	})
}

// listPost adds a post to its author's and its channels' activity and to its parent's count, or takes it out of them.
func listPost(tx *sqlitedb.Tx, post *feed.Post, listed bool) error {
	if post.ReplyTo.PostID != "" && post.Visibility == feed.Public {
		if err := count(tx, post.ReplyTo.PostID, "reply", listed); err != nil {
			return err
		}
	}
	return listIn(tx, append(post.Channels(), post.AuthorID), post.ID, listed)
}

func listIn(tx *sqlitedb.Tx, sources []id.ID, post id.ID, listed bool) error {
	for _, source := range sources {
		if err := setActivity(tx, source, page.Entry{Position: post.Key(), ID: post}, listed); err != nil {
			return err
		}
	}
	return nil
}

// PostByKey implements feed.Store.
func (s *Store) PostByKey(ctx context.Context, author id.ID, key string) (id.ID, error) {
	return postByKey(ctx, s.db, author, key)
}

func postByKey(ctx context.Context, r sqlitedb.Reader, author id.ID, key string) (id.ID, error) {
	post, _, err := sqlitedb.One(ctx, r, sqlitedb.Single[id.ID],
		"SELECT id FROM posts WHERE author_id = ? AND idempotency_key = ? AND idempotency_key != ''", author, key)
	return post, err
}

const storedColumns = postColumns + ", edits, edited_at, deleted, taken_down, version"

func storedFields(post **feed.Post) []any {
	p := new(feed.Post)
	*post = p
	return append(postFields(p), &p.Edits, sqlitedb.JSON(&p.EditedAt), &p.Deleted, &p.TakenDown, &p.Version)
}

// Posts implements feed.Store.
func (s *Store) Posts(ctx context.Context, ids []id.ID) ([]*feed.Post, error) {
	return sqlitedb.All(ctx, s.db, storedFields, "SELECT "+storedColumns+" FROM "+sqlitedb.Matching("posts", "id"), sqlitedb.JSON(new(id.Unique(ids))))
}

// Attachments implements feed.Store.
func (s *Store) Attachments(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[id.ID],
		"SELECT media_id, post_id FROM "+sqlitedb.Matching("attachments", "media_id"), sqlitedb.JSON(&media))
}

// Scan implements feed.Store.
func (s *Store) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return sqlitedb.All(ctx, s.db, sqlitedb.Single[id.ID], "SELECT id FROM posts WHERE id > ? ORDER BY id LIMIT +?", after, limit)
}

// PostsBy implements feed.Store.
func (s *Store) PostsBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, id FROM posts WHERE author_id = q.owner AND NOT deleted", queries)
}

// Replies implements feed.Store.
func (s *Store) Replies(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return sqlitedb.Lists(ctx, s.db, "SELECT position, id FROM posts WHERE reply_to_id = q.owner AND reply_to_id != '' AND NOT deleted", queries)
}

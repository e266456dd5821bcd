package sqlite

import (
	"context"
	"errors"
	"slices"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// Trimming and erasing change so many rows in one write, so that the site's own writes get their turn.
const (
	rankingBatch = 100
	servedBatch  = 500
)

const rankingColumns = "reader_id, made, starter, asked, picks"

func rankingFields(r *feed.Ranking) []any {
	return []any{&r.ReaderID, sqlitedb.Time(&r.Made), &r.Starter, sqlitedb.Time(&r.Asked), sqlitedb.JSON(&r.Picks)}
}

// SaveRanking implements feed.RankingStore.
func (s *Store) SaveRanking(ctx context.Context, r *feed.Ranking, keep int) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		_, err := tx.Exec("INSERT INTO rankings ("+rankingColumns+", format) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", append(rankingFields(r), feed.RankingFormat)...)
		if err != nil {
			return err
		}
		_, err = tx.Exec("DELETE FROM rankings WHERE rowid IN (SELECT rowid FROM rankings WHERE reader_id = ? ORDER BY made DESC LIMIT -1 OFFSET ?)", r.ReaderID, keep)
		return err
	})
}

// Ranking implements feed.RankingStore.
func (s *Store) Ranking(ctx context.Context, reader id.ID, upTo time.Time) (*feed.Ranking, error) {
	r, found, err := sqlitedb.One(ctx, s.db, rankingFields,
		"SELECT "+rankingColumns+" FROM rankings WHERE reader_id = ? AND made <= ? AND format = ? ORDER BY made DESC LIMIT 1", reader, upTo.UnixMilli(), feed.RankingFormat)
	if !found {
		return nil, err
	}
	return &r, nil
}

// UnaskedRankings implements feed.RankingStore.
func (s *Store) UnaskedRankings(ctx context.Context, before time.Time, limit int) ([]*feed.Ranking, error) {
	found, err := sqlitedb.All(ctx, s.db, rankingFields,
		"SELECT reader_id, made, starter, asked, 'null' FROM rankings WHERE made < ? AND asked = ? LIMIT +?", before.UnixMilli(), time.Time{}.UnixMilli(), limit)
	rankings := make([]*feed.Ranking, len(found))
	for i := range found {
		rankings[i] = &found[i]
	}
	return rankings, err
}

// AskRanking implements feed.RankingStore.
func (s *Store) AskRanking(ctx context.Context, r *feed.Ranking, at time.Time, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		changed, err := tx.Exec("UPDATE rankings SET asked = ? WHERE reader_id = ? AND made = ? AND asked = ?", at.UnixMilli(), r.ReaderID, r.Made.UnixMilli(), r.Asked.UnixMilli())
		if changed == 0 {
			return err
		}
		return s.Record(tx, event.At(1))
	})
}

// RecordServed implements feed.RankingStore.
func (s *Store) RecordServed(ctx context.Context, reader id.ID, at time.Time, picks []feed.Pick) error {
	_, err := s.db.Exec(ctx, "INSERT OR IGNORE INTO served SELECT ?, value ->> 'post', value ->> 'author', ? FROM json_each(?)", reader, at.UnixMilli(), sqlitedb.JSON(&picks))
	return err
}

// Served implements feed.RankingStore.
func (s *Store) Served(ctx context.Context, reader id.ID, posts []id.ID) (map[id.ID]time.Time, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, func(at *time.Time) []any { return []any{sqlitedb.Time(at)} },
		"SELECT post_id, served_at FROM served WHERE reader_id = ? AND post_id IN (SELECT value FROM json_each(?))", reader, sqlitedb.JSON(&posts))
}

// ServedTo implements feed.RankingStore.
func (s *Store) ServedTo(ctx context.Context, query page.Query) ([]feed.Serving, error) {
	return sqlitedb.All(ctx, s.db, func(s *feed.Serving) []any { return []any{&s.PostID, sqlitedb.Time(&s.At)} },
		"SELECT post_id, served_at FROM served WHERE reader_id = ? AND post_id > ? ORDER BY post_id LIMIT +?", query.Owner, query.After, query.Limit)
}

// TrimRankings implements feed.RankingStore.
func (s *Store) TrimRankings(ctx context.Context, made, served time.Time) error {
	return errors.Join(
		s.db.Drain(ctx, "DELETE FROM rankings WHERE rowid IN (SELECT rowid FROM rankings WHERE made < ? LIMIT +?)", made.UnixMilli(), rankingBatch),
		s.dropServed(ctx, "served_at < ?", served.UnixMilli()))
}

// EraseRankings implements feed.RankingStore. It reads through all the rankings once, which costs
// less than indexing the accounts of each as it is written.
func (s *Store) EraseRankings(ctx context.Context, account id.ID) error {
	if _, err := s.db.Exec(ctx, "DELETE FROM rankings WHERE reader_id = ?", account); err != nil {
		return err
	}
	naming, err := sqlitedb.All(ctx, s.db, sqlitedb.Single[int64], "SELECT rowid FROM rankings WHERE instr(picks, json_quote(?))", account)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(naming, rankingBatch) {
		if _, err := s.db.Exec(ctx, `
			UPDATE rankings SET picks = (
				SELECT json_group_array(json(value) ORDER BY key) FROM json_each(picks) WHERE value ->> 'author' IS NOT ?1 AND value ->> 'subject' IS NOT ?1)
			WHERE rowid IN (SELECT value FROM json_each(?2))`, account, sqlitedb.JSON(&some)); err != nil {
			return err
		}
	}
	return errors.Join(s.dropServed(ctx, "reader_id = ?", account), s.dropServed(ctx, "author_id = ?", account))
}

func (s *Store) dropServed(ctx context.Context, condition string, value any) error {
	return s.db.Drain(ctx, "DELETE FROM served WHERE (reader_id, post_id) IN (SELECT reader_id, post_id FROM served WHERE "+condition+" LIMIT +?)", value, servedBatch)
}

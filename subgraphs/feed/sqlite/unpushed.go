package sqlite

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/feed"
)

// MarkPulled implements feed.ActivityStore.
func (s *Store) MarkPulled(ctx context.Context, account id.ID, position string) error {
	_, err := s.db.Exec(ctx, "INSERT INTO unpushed VALUES (?, '', ?) ON CONFLICT DO UPDATE SET position = max(position, excluded.position)", account, position)
	return err
}

// OweChunk implements feed.ActivityStore.
func (s *Store) OweChunk(ctx context.Context, chunk feed.Chunk, event events.Event) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		if _, err := tx.Exec("INSERT INTO unpushed VALUES (?, ?, ?) ON CONFLICT DO NOTHING", chunk.ActorID, chunk.Key(), chunk.Position); err != nil {
			return err
		}
		return s.Record(tx, event.At(1))
	})
}

// SettleChunk implements feed.ActivityStore.
func (s *Store) SettleChunk(ctx context.Context, chunk feed.Chunk) error {
	_, err := s.db.Exec(ctx, "DELETE FROM unpushed WHERE account_id = ? AND chunk = ?", chunk.ActorID, chunk.Key())
	return err
}

// Unpushed implements feed.ActivityStore.
func (s *Store) Unpushed(ctx context.Context, accounts []id.ID) (map[id.ID]string, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[string],
		"SELECT account_id, max(position) FROM json_each(?) a CROSS JOIN unpushed WHERE account_id = a.value GROUP BY account_id", sqlitedb.JSON(&accounts))
}

package sqlite

import (
	"context"

	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/partners"
)

func usageFields(u *partners.Usage) []any {
	return []any{&u.Day, &u.Partner, &u.Operation, &u.Requests, &u.Cost, &u.Refused}
}

// SaveUsage implements partners.UsageStore.
func (s *Store) SaveUsage(ctx context.Context, writer string, usage []partners.Usage) error {
	return s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, u := range usage {
			if _, err := tx.Exec(`
				INSERT INTO usage (day, partner_id, operation, requests, cost, refused, writer) VALUES (?, ?, ?, ?, ?, ?, ?)
				ON CONFLICT DO UPDATE SET
					requests = max(requests, excluded.requests), cost = max(cost, excluded.cost), refused = max(refused, excluded.refused)`,
				append(usageFields(&u), writer)...); err != nil {
				return err
			}
		}
		return nil
	})
}

// Usage implements partners.UsageStore.
func (s *Store) Usage(ctx context.Context, since string) ([]partners.Usage, error) {
	return sqlitedb.All(ctx, s.db, usageFields, `
		SELECT day, partner_id, operation, sum(requests), sum(cost), sum(refused) FROM usage WHERE day >= ?
		GROUP BY day, partner_id, operation ORDER BY day, partner_id, operation`, since)
}

// DeleteUsage implements partners.UsageStore.
func (s *Store) DeleteUsage(ctx context.Context, before string) error {
	_, err := s.db.Exec(ctx, "DELETE FROM usage WHERE day < ?", before)
	return err
}

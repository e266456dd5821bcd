package sqlite

import (
	"cmp"
	"context"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/moderation"
)

const reportColumns = "id, reporter_id, account_id, post_id, reason, comment, status"

func reportFields(r *moderation.Report) []any {
	return []any{&r.ID, &r.ReporterID, &r.AccountID, &r.PostID, &r.Reason, &r.Comment, &r.Status}
}

// AddReport implements moderation.Store.
func (s *Store) AddReport(ctx context.Context, r moderation.Report, key idempotency.Key, allowance moderation.Allowance) (stored id.ID, err error) {
	err = s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		first, found, err := sqlitedb.One(ctx, tx, sqlitedb.Single[id.ID],
			"SELECT id FROM reports WHERE account_id = ? AND reporter_id = ? AND post_id = ? AND status = ?", r.AccountID, r.ReporterID, r.PostID, moderation.Open)
		if stored = cmp.Or(first, r.ID); err != nil {
			return err
		}
		if err := claim(ctx, tx, r.ReporterID, key, stored); found || err != nil {
			return err
		}
		made, _, err := sqlitedb.One(ctx, tx, sqlitedb.Single[int], "SELECT count(*) FROM reports WHERE reporter_id = ? AND id > ?", r.ReporterID, allowance.Since)
		if err != nil || made >= allowance.Most {
			return cmp.Or(err, moderation.ErrTooMany)
		}
		_, err = tx.Exec("INSERT INTO reports ("+reportColumns+") VALUES (?, ?, ?, ?, ?, ?, ?)", reportFields(&r)...)
		return err
	})
	return stored, err
}

// CloseReport implements moderation.Store.
func (s *Store) CloseReport(ctx context.Context, report id.ID, status moderation.Status, entry moderation.Entry) (bool, error) {
	return s.logged(ctx, entry, "UPDATE reports SET status = ? WHERE id = ? AND status = ?", status, report, moderation.Open)
}

// Report implements moderation.Store.
func (s *Store) Report(ctx context.Context, report id.ID) (*moderation.Report, error) {
	return orNil(sqlitedb.One(ctx, s.db, reportFields, "SELECT "+reportColumns+" FROM reports WHERE id = ?", report))
}

// Reports implements moderation.Store.
func (s *Store) Reports(ctx context.Context, status moderation.Status, below id.ID, limit int) ([]moderation.Report, error) {
	return sqlitedb.All(ctx, s.db, reportFields,
		"SELECT "+reportColumns+" FROM reports WHERE status = ? AND id < ? ORDER BY id DESC LIMIT +?", status, cmp.Or(below, top), limit)
}

// ReportsBy implements moderation.Store.
func (s *Store) ReportsBy(ctx context.Context, reporter id.ID) ([]moderation.Report, error) {
	return sqlitedb.All(ctx, s.db, reportFields, "SELECT "+reportColumns+" FROM reports WHERE reporter_id = ? ORDER BY id", reporter)
}

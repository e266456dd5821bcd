package sqlite

import (
	"context"
	"errors"

	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/partners"
)

const partnerColumns = "id, name, first_party, scopes, quota_points, quota_window, secrets, version, app"

var errOutdated = errors.New("a partner has changed since it was read")

func partnerFields(p *partners.Partner) []any {
	return []any{
		&p.ID, &p.Name, &p.FirstParty, sqlitedb.JSON(&p.Scopes), &p.Quota.Points, &p.Quota.Window, sqlitedb.JSON(&p.Secrets), &p.Version, sqlitedb.JSON(&p.App),
	}
}

// CreatePartner implements partners.Store.
func (s *Store) CreatePartner(ctx context.Context, partner partners.Partner) error {
	added, err := s.db.Exec(ctx, "INSERT INTO partners ("+partnerColumns+") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING", partnerFields(&partner)...)
	if err == nil && added == 0 {
		return partners.ErrNameTaken
	}
	return err
}

// ChangePartner implements partners.Store.
func (s *Store) ChangePartner(ctx context.Context, change partners.Change) (bool, error) {
	err := s.db.Write(ctx, func(tx *sqlitedb.Tx) error {
		for _, p := range append([]partners.Partner{change.Partner}, change.Peers...) {
			changed, err := tx.Exec(`
				UPDATE partners SET scopes = ?4, quota_points = ?5, quota_window = ?6, secrets = ?7, app = ?9, version = version + 1
				WHERE id = ?1 AND version = ?8`, partnerFields(&p)...)
			if err != nil {
				return err
			}
			if changed == 0 {
				return errOutdated
			}
		}
		partner := change.Partner.ID
		if _, err := tx.Exec("DELETE FROM documents WHERE partner_id = ? AND id IN (SELECT value FROM json_each(?))", partner, sqlitedb.JSON(&change.Remove)); err != nil {
			return err
		}
		for _, d := range change.Add {
			if _, err := tx.Exec("INSERT INTO documents (partner_id, id, name, text) VALUES (?, ?, ?, ?)", partner, d.ID, d.Name, d.Text); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, errOutdated) {
		return false, nil
	}
	return err == nil, err
}

// Partner implements partners.Store.
func (s *Store) Partner(ctx context.Context, partnerID id.ID) (*partners.Partner, error) {
	partner, found, err := sqlitedb.One(ctx, s.db, partnerFields, "SELECT "+partnerColumns+" FROM partners WHERE id = ?", partnerID)
	if !found {
		return nil, err
	}
	return &partner, nil
}

// Partners implements partners.Store.
func (s *Store) Partners(ctx context.Context) ([]partners.Partner, error) {
	return sqlitedb.All(ctx, s.db, partnerFields, "SELECT "+partnerColumns+" FROM partners ORDER BY name")
}

// FirstParty implements partners.Store.
func (s *Store) FirstParty(ctx context.Context) (map[id.ID]int64, error) {
	return sqlitedb.Map[id.ID](ctx, s.db, sqlitedb.Single[int64], "SELECT id, version FROM partners WHERE first_party AND json_array_length(secrets) > 0")
}

// Documents implements partners.Store.
func (s *Store) Documents(ctx context.Context, partner id.ID) ([]partners.Document, error) {
	return sqlitedb.All(ctx, s.db, func(d *partners.Document) []any { return []any{&d.ID, &d.Name, &d.Text} },
		"SELECT id, name, text FROM documents WHERE partner_id = ? ORDER BY id", partner)
}

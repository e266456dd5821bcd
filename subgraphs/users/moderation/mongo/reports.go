package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/users/moderation"
)

// report is the stored form of moderation.Report.
type report struct {
	ID         id.ID             `bson:"_id"`
	ReporterID id.ID             `bson:"reporter"`
	AccountID  id.ID             `bson:"account"`
	PostID     id.ID             `bson:"post"`
	Reason     moderation.Reason `bson:"reason"`
	Comment    string            `bson:"comment"`
	Status     moderation.Status `bson:"status"`
}

func (r report) read() moderation.Report { return moderation.Report(r) }

// reporter is written by each of an account's reports, so that two at once conflict and one starts again.
type reporter struct {
	ID    id.ID `bson:"_id"`
	Turns int64 `bson:"turns"`
}

// AddReport implements moderation.Store.
func (s *Store) AddReport(ctx context.Context, r moderation.Report, key idempotency.Key, allowance moderation.Allowance) (stored id.ID, err error) {
	err = s.db.Transact(ctx, func(ctx context.Context) error {
		if _, err := s.reporters.Upsert(ctx, bson.M{"_id": r.ReporterID}, bson.M{"$inc": bson.M{"turns": 1}}); err != nil {
			return err
		}
		first, found, err := s.reports.One(ctx, bson.M{"account": r.AccountID, "reporter": r.ReporterID, "post": r.PostID, "status": moderation.Open})
		if stored = cmp.Or(first.ID, r.ID); err != nil {
			return err
		}
		if err := s.keys.Claim(ctx, r.ReporterID, key, stored); found || err != nil {
			return err
		}
		made, err := s.reports.Count(ctx, bson.M{"reporter": r.ReporterID, "_id": bson.M{"$gt": allowance.Since}})
		if err != nil || int(made) >= allowance.Most {
			return cmp.Or(err, moderation.ErrTooMany)
		}
		return s.reports.Insert(ctx, report(r))
	})
	return stored, err
}

// CloseReport implements moderation.Store.
func (s *Store) CloseReport(ctx context.Context, reportID id.ID, status moderation.Status, e moderation.Entry) (bool, error) {
	return s.logged(ctx, e, func(ctx context.Context) (bool, error) {
		_, found, err := s.reports.Modify(ctx, bson.M{"_id": reportID, "status": moderation.Open}, bson.M{"$set": bson.M{"status": status}})
		return found, err
	})
}

// Report implements moderation.Store.
func (s *Store) Report(ctx context.Context, reportID id.ID) (*moderation.Report, error) {
	r, found, err := s.reports.One(ctx, bson.M{"_id": reportID})
	if !found {
		return nil, err
	}
	return new(r.read()), nil
}

// Reports implements moderation.Store.
func (s *Store) Reports(ctx context.Context, status moderation.Status, below id.ID, limit int) ([]moderation.Report, error) {
	return newest(ctx, s.reports, bson.M{"status": status}, below, limit, report.read)
}

// ReportsBy implements moderation.Store.
func (s *Store) ReportsBy(ctx context.Context, user id.ID) ([]moderation.Report, error) {
	reports, err := s.reports.Find(ctx, bson.M{"reporter": user}, options.Find().SetSort(bson.M{"_id": 1}))
	return each(reports, report.read), err
}

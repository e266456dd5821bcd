// Package mongo owns the storage on MongoDB of reports, invitations and the audit log.
package mongo

import (
	"cmp"
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/moderation"
)

// Store implements moderation.Store.
type Store struct {
	db          *mongodb.DB
	reports     mongodb.Collection[report]
	reporters   mongodb.Collection[reporter]
	invitations mongodb.Collection[invitation]
	audit       mongodb.Collection[entry]
	keys        mongodb.Keys
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{
		db:          db,
		reports:     mongodb.Declare[report](db, "reports", mongodb.Index{"status", "_id"}, mongodb.Index{"reporter", "_id"}, mongodb.Index{"account", "reporter"}),
		reporters:   mongodb.Declare[reporter](db, "reporters"),
		invitations: mongodb.Declare[invitation](db, "invitations", mongodb.Index{"hash"}, mongodb.Index{"creator"}),
		audit:       mongodb.Declare[entry](db, "audit"),
		keys:        mongodb.DeclareKeys(db, "moderation_keys"),
	}
}

// Keyed implements moderation.Store.
func (s *Store) Keyed(ctx context.Context, account id.ID, key idempotency.Key) (id.ID, error) {
	return s.keys.Made(ctx, account, key)
}

// Erase implements moderation.Store.
func (s *Store) Erase(ctx context.Context, user id.ID) error {
	if err := s.reports.Delete(ctx, bson.M{"$or": bson.A{bson.M{"reporter": user}, bson.M{"account": user}}}); err != nil {
		return err
	}
	if err := s.reporters.Delete(ctx, bson.M{"_id": user}); err != nil {
		return err
	}
	if err := s.keys.Erase(ctx, user); err != nil {
		return err
	}
	return s.invitations.Delete(ctx, bson.M{"creator": user})
}

// newest returns the documents that match, from below an _id downwards.
func newest[D, T any](ctx context.Context, c mongodb.Collection[D], filter bson.M, below id.ID, limit int, read func(D) T) ([]T, error) {
	filter["_id"] = bson.M{"$lt": cmp.Or(below, mongodb.Top)}
	documents, err := c.Find(ctx, filter, options.Find().SetSort(bson.M{"_id": -1}).SetLimit(int64(limit)))
	return each(documents, read), err
}

func each[D, T any](documents []D, read func(D) T) []T {
	values := make([]T, len(documents))
	for i, document := range documents {
		values[i] = read(document)
	}
	return values
}

// entry is the stored form of moderation.Entry.
type entry struct {
	ID           id.ID             `bson:"_id"`
	ActorID      id.ID             `bson:"actor,omitempty"`
	Action       moderation.Action `bson:"action"`
	AccountID    id.ID             `bson:"account,omitempty"`
	PostID       id.ID             `bson:"post,omitempty"`
	ReportID     id.ID             `bson:"report,omitempty"`
	InvitationID id.ID             `bson:"invitation,omitempty"`
	Role         moderation.Rank   `bson:"role,omitempty"`
	Reason       moderation.Reason `bson:"reason,omitempty"`
}

// Append implements moderation.Store.
func (s *Store) Append(ctx context.Context, e moderation.Entry) error {
	return s.audit.Insert(ctx, entry(e))
}

// Entries implements moderation.Store.
func (s *Store) Entries(ctx context.Context, below id.ID, limit int) ([]moderation.Entry, error) {
	return newest(ctx, s.audit, bson.M{}, below, limit, func(e entry) moderation.Entry { return moderation.Entry(e) })
}

// logged commits the entry with a write, if that changes something.
func (s *Store) logged(ctx context.Context, e moderation.Entry, write func(context.Context) (bool, error)) (changed bool, err error) {
	err = s.db.Transact(ctx, func(ctx context.Context) (err error) {
		if changed, err = write(ctx); err != nil || !changed {
			return err
		}
		return s.Append(ctx, e)
	})
	return changed, err
}

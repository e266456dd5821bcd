package mongo

import (
	"cmp"
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/auth"
	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/mongodb"
	"tidings/internal/page"
	"tidings/subgraphs/users"
)

type session struct {
	ID       id.ID         `bson:"_id"`
	UserID   id.ID         `bson:"user"`
	Epoch    int64         `bson:"epoch"`
	Name     string        `bson:"name"`
	ClientID id.ID         `bson:"client"`
	Scope    auth.Scope    `bson:"scope"`
	Resume   string        `bson:"resume"`
	Device   device.Device `bson:"device"`
	Refresh  refresh       `bson:"refresh"`

	Key idempotency.Key `bson:"key,omitempty"`
}

func (s session) read() users.Session {
	return users.Session{
		ID: s.ID, UserID: s.UserID, Epoch: s.Epoch, Name: s.Name, ClientID: s.ClientID, Scope: s.Scope,
		Resume: s.Resume, Device: s.Device, Refresh: users.Refresh(s.Refresh),
	}
}

// refresh is the stored form of users.Refresh.
type refresh struct {
	Hash         string    `bson:"hash"`
	PreviousHash string    `bson:"previousHash"`
	RotatedAt    time.Time `bson:"rotatedAt"`
	ExpiresAt    time.Time `bson:"expiresAt"`
}

// CreateSession implements users.SessionStore.
func (s *Store) CreateSession(ctx context.Context, c users.Session) error {
	created := session{c.ID, c.UserID, c.Epoch, c.Name, c.ClientID, c.Scope, c.Resume, c.Device, refresh(c.Refresh), c.Key}
	if c.Key == "" {
		return s.sessions.Insert(ctx, created)
	}
	// The key is kept in the session, so that it goes when that does. Two sign-ins at once conflict
	// on the account, and one starts again.
	return s.db.Transact(ctx, func(ctx context.Context) error {
		if err := s.accounts.Update(ctx, mongodb.Update{Filter: bson.M{"_id": c.UserID}, Change: bson.M{"$inc": bson.M{"turns": 1}}}); err != nil {
			return err
		}
		first, _, err := s.sessions.One(ctx, bson.M{"user": c.UserID, "key": c.Key})
		if err := idempotency.Refuse(first.ID, err); err != nil {
			return err
		}
		return s.sessions.Insert(ctx, created)
	})
}

// Session implements users.SessionStore.
func (s *Store) Session(ctx context.Context, sessionID id.ID) (*users.Session, error) {
	stored, found, err := s.sessions.One(ctx, bson.M{"_id": sessionID})
	if !found {
		return nil, err
	}
	return new(stored.read()), nil
}

// SessionsOf implements users.SessionStore.
func (s *Store) SessionsOf(ctx context.Context, query page.Query) ([]users.Session, error) {
	found, err := s.sessions.Find(ctx, bson.M{"user": query.Owner, "_id": bson.M{"$lt": cmp.Or(query.After, "~")}},
		options.Find().SetSort(bson.M{"_id": -1}).SetLimit(int64(query.Limit)))
	sessions := make([]users.Session, len(found))
	for i, session := range found {
		sessions[i] = session.read()
	}
	return sessions, err
}

// Rotate implements users.SessionStore.
func (s *Store) Rotate(ctx context.Context, sessionID id.ID, from string, next users.Refresh) (bool, error) {
	_, rotated, err := s.sessions.Modify(ctx, bson.M{"_id": sessionID, "refresh.hash": from}, bson.M{"$set": bson.M{"refresh": refresh(next)}})
	return rotated, err
}

// SetDevice implements users.SessionStore.
func (s *Store) SetDevice(ctx context.Context, sessionID id.ID, d device.Device) error {
	return s.sessions.Update(ctx, mongodb.Update{Filter: bson.M{"_id": sessionID}, Change: bson.M{"$set": bson.M{"device": d}}})
}

// SetResume implements users.SessionStore.
func (s *Store) SetResume(ctx context.Context, sessionID id.ID, state string) error {
	return s.sessions.Update(ctx, mongodb.Update{Filter: bson.M{"_id": sessionID}, Change: bson.M{"$set": bson.M{"resume": state}}})
}

// DeleteSession implements users.SessionStore.
func (s *Store) DeleteSession(ctx context.Context, sessionID id.ID) error {
	return s.sessions.Delete(ctx, bson.M{"_id": sessionID})
}

// DeleteExpired implements users.SessionStore.
func (s *Store) DeleteExpired(ctx context.Context, before time.Time) error {
	return s.sessions.Delete(ctx, bson.M{"refresh.expiresAt": bson.M{"$lt": before}})
}

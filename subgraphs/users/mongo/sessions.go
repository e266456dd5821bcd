package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/device"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users"
)

type session struct {
	ID      id.ID         `bson:"_id"`
	UserID  id.ID         `bson:"user"`
	Device  device.Device `bson:"device"`
	Refresh refresh       `bson:"refresh"`
}

// refresh is the stored form of users.Refresh.
type refresh struct {
	Hash         string    `bson:"hash"`
	PreviousHash string    `bson:"previousHash"`
	RotatedAt    time.Time `bson:"rotatedAt"`
	ExpiresAt    time.Time `bson:"expiresAt"`
}

// CreateSession implements users.SessionStore.
func (s *Store) CreateSession(ctx context.Context, created users.Session) error {
	return s.sessions.Insert(ctx, session{ID: created.ID, UserID: created.UserID, Device: created.Device, Refresh: refresh(created.Refresh)})
}

// Session implements users.SessionStore.
func (s *Store) Session(ctx context.Context, sessionID id.ID) (*users.Session, error) {
	stored, found, err := s.sessions.One(ctx, bson.M{"_id": sessionID})
	if !found {
		return nil, err
	}
	return &users.Session{ID: stored.ID, UserID: stored.UserID, Device: stored.Device, Refresh: users.Refresh(stored.Refresh)}, nil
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

// DeleteSession implements users.SessionStore.
func (s *Store) DeleteSession(ctx context.Context, sessionID id.ID) error {
	return s.sessions.Delete(ctx, bson.M{"_id": sessionID})
}

// DeleteExpired implements users.SessionStore.
func (s *Store) DeleteExpired(ctx context.Context, before time.Time) error {
	return s.sessions.Delete(ctx, bson.M{"refresh.expiresAt": bson.M{"$lt": before}})
}

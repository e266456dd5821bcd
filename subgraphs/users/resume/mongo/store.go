// Package mongo owns the storage of MQTT sessions on MongoDB.
package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/resume"
)

// Store implements resume.Store.
type Store struct{ sessions mongodb.Collection[session] }

type session struct {
	Name    string    `bson:"_id"`
	Account id.ID     `bson:"account"`
	App     id.ID     `bson:"app"`
	Client  string    `bson:"client"`
	State   string    `bson:"state"`
	Used    time.Time `bson:"used"`
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{mongodb.Declare[session](db, "mqtt_sessions", mongodb.Index{"account", "app"}, mongodb.Index{"used"})}
}

func name(key resume.Key) string {
	return string(key.Account) + "/" + string(key.App) + "/" + key.Client
}

// Take implements resume.Store.
func (s *Store) Take(ctx context.Context, key resume.Key, holder string, now time.Time) (string, error) {
	taken, err := s.sessions.Upsert(ctx, bson.M{"_id": name(key)},
		bson.M{"$set": bson.M{"account": key.Account, "app": key.App, "client": key.Client, "holder": holder, "used": now}})
	return taken.State, err
}

// Save implements resume.Store.
func (s *Store) Save(ctx context.Context, key resume.Key, holder, state string, now time.Time) (bool, error) {
	_, held, err := s.sessions.Modify(ctx, bson.M{"_id": name(key), "holder": holder}, bson.M{"$set": bson.M{"state": state, "used": now}})
	return held, err
}

// Drop implements resume.Store.
func (s *Store) Drop(ctx context.Context, key resume.Key) error {
	return s.sessions.Delete(ctx, bson.M{"_id": name(key)})
}

// Expire implements resume.Store.
func (s *Store) Expire(ctx context.Context, before time.Time) error {
	return s.sessions.Delete(ctx, bson.M{"used": bson.M{"$lt": before}})
}

// Trim implements resume.Store.
func (s *Store) Trim(ctx context.Context, owner resume.Owner, keep int) error {
	spare, err := s.sessions.Find(ctx, bson.M{"account": owner.Account, "app": owner.App},
		options.Find().SetSort(bson.M{"used": -1}).SetSkip(int64(keep)).SetProjection(bson.M{"_id": 1}))
	if len(spare) == 0 {
		return err
	}
	names := make([]string, len(spare))
	for i, session := range spare {
		names[i] = session.Name
	}
	return s.sessions.Delete(ctx, bson.M{"_id": mongodb.In(names)})
}

// Of implements resume.Store.
func (s *Store) Of(ctx context.Context, account id.ID) ([]resume.Session, error) {
	found, err := s.sessions.Find(ctx, bson.M{"account": account}, options.Find().SetSort(bson.M{"_id": 1}))
	sessions := make([]resume.Session, len(found))
	for i, f := range found {
		sessions[i] = resume.Session{Key: resume.Key{Owner: resume.Owner{Account: f.Account, App: f.App}, Client: f.Client}, State: f.State, Used: f.Used}
	}
	return sessions, err
}

// Erase implements resume.Store.
func (s *Store) Erase(ctx context.Context, account id.ID) error {
	return s.sessions.Delete(ctx, bson.M{"account": account})
}

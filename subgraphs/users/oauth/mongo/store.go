// Package mongo owns the storage of the OAuth provider on MongoDB.
package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users/oauth"
)

type code struct {
	Hash        string     `bson:"_id"`
	UserID      id.ID      `bson:"user"`
	Epoch       int64      `bson:"epoch"`
	ClientID    id.ID      `bson:"client"`
	RedirectURI string     `bson:"redirectUri"`
	Scope       auth.Scope `bson:"scope"`
	Challenge   string     `bson:"challenge"`
	Nonce       string     `bson:"nonce"`
	SignedInAt  time.Time  `bson:"signedInAt"`
	ExpiresAt   time.Time  `bson:"expiresAt"`
	SessionID   id.ID      `bson:"session"`
}

type key struct {
	Number int       `bson:"_id"`
	From   time.Time `bson:"from"`
	Sealed string    `bson:"sealed"`
}

// link also has erasedAt, once its user is empty.
type link struct {
	UserID id.ID `bson:"user"`
}

// Store implements oauth.Store.
type Store struct {
	codes mongodb.Collection[code]
	keys  mongodb.Collection[key]
	links mongodb.Collection[link]
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{
		codes: mongodb.Declare[code](db, "oauth_codes", mongodb.Index{"user"}, mongodb.Index{"expiresAt"}),
		keys:  mongodb.Declare[key](db, "oauth_keys").Unsharded(),
		links: mongodb.Declare[link](db, "oauth_links", mongodb.Index{"user", "erasedAt"}),
	}
}

// AddCode implements oauth.Store.
func (s *Store) AddCode(ctx context.Context, added oauth.Code) error {
	_, err := s.codes.Upsert(ctx, bson.M{"_id": added.Hash}, bson.M{"$setOnInsert": code(added)})
	return err
}

// Code implements oauth.Store.
func (s *Store) Code(ctx context.Context, hash string) (*oauth.Code, error) {
	stored, found, err := s.codes.One(ctx, bson.M{"_id": hash})
	if !found {
		return nil, err
	}
	return new(oauth.Code(stored)), nil
}

// Redeem implements oauth.Store.
func (s *Store) Redeem(ctx context.Context, hash string, session id.ID) (id.ID, error) {
	stored, changed, err := s.codes.Modify(ctx, bson.M{"_id": hash, "session": ""}, bson.M{"$set": bson.M{"session": session}})
	if !changed && err == nil {
		stored, _, err = s.codes.One(ctx, bson.M{"_id": hash})
	}
	return stored.SessionID, err
}

// DeleteCodes implements oauth.Store.
func (s *Store) DeleteCodes(ctx context.Context, before time.Time) error {
	return s.codes.Delete(ctx, bson.M{"expiresAt": bson.M{"$lt": before}})
}

// AddKey implements oauth.Store.
func (s *Store) AddKey(ctx context.Context, added oauth.Key) (bool, error) {
	stored, err := s.keys.Upsert(ctx, bson.M{"_id": added.Number}, bson.M{"$setOnInsert": key(added)})
	return err == nil && stored.Sealed == added.Sealed, err
}

// Keys implements oauth.Store.
func (s *Store) Keys(ctx context.Context) (all []oauth.Key, err error) {
	stored, err := s.keys.Find(ctx, bson.M{"_id": bson.M{"$gt": 0}}, options.Find().SetSort(bson.M{"_id": 1}))
	for _, k := range stored {
		all = append(all, oauth.Key(k))
	}
	return all, err
}

// DeleteKeys implements oauth.Store.
func (s *Store) DeleteKeys(ctx context.Context, below int) error {
	return s.keys.Delete(ctx, bson.M{"_id": bson.M{"$lt": below}})
}

// Linked implements oauth.Links.
func (s *Store) Linked(ctx context.Context, subject string) (id.ID, error) {
	stored, _, err := s.links.One(ctx, bson.M{"_id": subject})
	return stored.UserID, err
}

// Link implements oauth.Links.
func (s *Store) Link(ctx context.Context, subject string, user id.ID, erasedBefore time.Time) error {
	return s.links.Update(ctx,
		mongodb.Update{Filter: bson.M{"_id": subject}, Change: bson.M{"$setOnInsert": link{user}}, Upsert: true},
		mongodb.Update{
			Filter: bson.M{"_id": subject, "user": "", "erasedAt": bson.M{"$lt": erasedBefore}},
			Change: bson.M{"$set": link{user}, "$unset": bson.M{"erasedAt": ""}},
		})
}

// Erase implements oauth.Store. An account has at most one link.
func (s *Store) Erase(ctx context.Context, user id.ID, now time.Time) error {
	if err := s.codes.Delete(ctx, bson.M{"user": user}); err != nil {
		return err
	}
	return s.links.Update(ctx, mongodb.Update{Filter: bson.M{"user": user}, Change: bson.M{"$set": bson.M{"user": "", "erasedAt": now}}})
}

// DeleteErased implements oauth.Store.
func (s *Store) DeleteErased(ctx context.Context, before time.Time) error {
	return s.links.Delete(ctx, bson.M{"user": "", "erasedAt": bson.M{"$lt": before}})
}

package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users"
)

// login gives a handle key or an email key to one account. As an _id it stays unique across shards,
// which an index of the accounts would not.
type login struct {
	Key    string `bson:"_id"`
	UserID id.ID  `bson:"user"`
	Handle bool   `bson:"handle"`
}

func (s *Store) owners(ctx context.Context, filter bson.M) (map[string]id.ID, error) {
	logins, err := s.logins.Find(ctx, filter)
	owners := make(map[string]id.ID, len(logins))
	for _, l := range logins {
		owners[l.Key] = l.UserID
	}
	return owners, err
}

// Resolve implements users.Store.
func (s *Store) Resolve(ctx context.Context, handleKeys []string) (map[string]id.ID, error) {
	return s.owners(ctx, bson.M{"_id": mongodb.In(handleKeys), "handle": true})
}

// Owners implements users.Store.
func (s *Store) Owners(ctx context.Context, keys []string) (map[string]id.ID, error) {
	return s.owners(ctx, bson.M{"_id": mongodb.In(keys)})
}

// replaceEmailKey runs in a transaction. An empty key leaves the account with none.
func (s *Store) replaceEmailKey(ctx context.Context, user id.ID, key string) error {
	if err := s.logins.Delete(ctx, bson.M{"user": user, "handle": false}); err != nil || key == "" {
		return err
	}
	if _, taken, err := s.logins.One(ctx, bson.M{"_id": key}); err != nil {
		return err
	} else if taken {
		return users.ErrEmailTaken
	}
	return s.logins.Insert(ctx, login{Key: key, UserID: user})
}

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

// Credentials implements users.Store. It makes both reads for an unknown login too, so that the time
// taken does not tell who has an account.
func (s *Store) Credentials(ctx context.Context, loginKey string) (users.Credentials, error) {
	l, _, err := s.logins.One(ctx, bson.M{"_id": loginKey})
	if err != nil {
		return users.Credentials{}, err
	}
	a, _, err := s.accounts.One(ctx, bson.M{"_id": l.UserID})
	return users.Credentials{UserID: a.Profile.ID, PasswordHash: a.PasswordHash}, err
}

package mongo

import (
	"context"
	"time"

	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/mongo/options"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// account is the stored form of users.Account.
type account struct {
	Profile      profile   `bson:",inline"`
	EmailKey     string    `bson:"emailKey"`
	PasswordHash string    `bson:"passwordHash"`
	Factor       factor    `bson:"factor"`
	MailedAt     time.Time `bson:"mailedAt"`
}

// profile is the stored form of users.User.
type profile struct {
	ID            id.ID          `bson:"_id"`
	Handle        string         `bson:"handle"`
	DisplayName   string         `bson:"displayName"`
	Bio           string         `bson:"bio"`
	AvatarID      id.ID          `bson:"avatar"`
	Private       bool           `bson:"private"`
	StoredEmail   string         `bson:"email"`
	EmailVerified bool           `bson:"emailVerified"`
	TwoFactor     bool           `bson:"twoFactor"`
	Role          auth.Role      `bson:"role"`
	Standing      users.Standing `bson:"standing"`
	Epoch         int64          `bson:"epoch"`
	Version       int64          `bson:"version"`
	Shown         users.Extent   `bson:"-"`
}

type factor struct {
	Secret   string   `bson:"secret"`
	LastStep int64    `bson:"lastStep"`
	Recovery []string `bson:"recovery"`
}

func stored(a users.Account) account {
	return account{profile(a.User), a.EmailKey, a.PasswordHash, factor(a.Factor), a.MailedAt}
}

// Account implements users.Store.
func (s *Store) Account(ctx context.Context, user id.ID) (*users.Account, error) {
	a, found, err := s.accounts.One(ctx, bson.M{"_id": user})
	if !found {
		return nil, err
	}
	return &users.Account{
		User: users.User(a.Profile), EmailKey: a.EmailKey, PasswordHash: a.PasswordHash, Factor: users.Factor(a.Factor), MailedAt: a.MailedAt,
	}, nil
}

// Save implements users.Store.
func (s *Store) Save(ctx context.Context, next users.Account, caused ...events.Event) (saved bool, err error) {
	from := next.Version
	next.Version++
	err = s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		before, found, err := s.accounts.One(ctx, bson.M{"_id": next.ID, "version": from})
		if saved = found; !found {
			return nil, err
		}
		// An account from before emails were encrypted has a login for its email, and no emailKey.
		if next.EmailKey != before.EmailKey || next.StoredEmail == "" && before.Profile.StoredEmail != "" {
			if err := s.replaceEmailKey(ctx, next.ID, next.EmailKey); err != nil {
				return nil, err
			}
		}
		_, _, err = s.accounts.Modify(ctx, bson.M{"_id": next.ID}, bson.M{"$set": stored(next)})
		return at(caused, next.Version), err
	})
	return saved && err == nil, err
}

func at(caused []events.Event, version int64) []events.Event {
	versioned := make([]events.Event, len(caused))
	for i, event := range caused {
		versioned[i] = event.At(version)
	}
	return versioned
}

// Delete implements users.Store.
func (s *Store) Delete(ctx context.Context, user id.ID) error {
	if err := s.logins.Delete(ctx, bson.M{"user": user}); err != nil {
		return err
	}
	return s.accounts.Delete(ctx, bson.M{"_id": user})
}

// Stale implements users.Store. The ranges are what lies on either side of the prefix in each index.
func (s *Store) Stale(ctx context.Context, prefix string, limit int) ([]id.ID, error) {
	var ranges []bson.M
	for _, field := range []string{"email", "factor.secret"} {
		ranges = append(ranges, bson.M{field: bson.M{"$gt": "", "$lt": prefix}}, bson.M{field: bson.M{"$gt": prefix + "~"}})
	}
	return s.some(ctx, bson.M{"$or": ranges}, limit)
}

// Closing implements users.Store.
func (s *Store) Closing(ctx context.Context, limit int) ([]id.ID, error) {
	return s.some(ctx, bson.M{"standing": users.Closing}, limit)
}

func (s *Store) some(ctx context.Context, filter bson.M, limit int) ([]id.ID, error) {
	accounts, err := s.accounts.Find(ctx, filter, options.Find().SetLimit(int64(limit)))
	return id.Each(accounts, func(a account) id.ID { return a.Profile.ID }), err
}

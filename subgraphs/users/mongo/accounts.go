package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/subgraphs/users"
)

// Create implements users.Store.
func (s *Store) Create(ctx context.Context, r users.Registration) error {
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		taken, err := s.owners(ctx, bson.M{"_id": mongodb.In([]string{r.HandleKey, r.EmailKey})})
		switch {
		case err != nil:
			return nil, err
		case taken[r.HandleKey] != "":
			return nil, users.ErrHandleTaken
		case taken[r.EmailKey] != "":
			return nil, users.ErrEmailTaken
		default:
			return s.insert(ctx, r)
		}
	})
}

// CreateMissing implements users.Store.
func (s *Store) CreateMissing(ctx context.Context, registrations []users.Registration) (int, error) {
	handleKeys := make([]string, len(registrations))
	for i, r := range registrations {
		handleKeys[i] = r.HandleKey
	}
	var missing []users.Registration
	err := s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		taken, err := s.Resolve(ctx, handleKeys)
		if err != nil {
			return nil, err
		}
		missing = nil
		for _, r := range registrations {
			if taken[r.HandleKey] == "" {
				taken[r.HandleKey] = r.ID
				missing = append(missing, r)
			}
		}
		return s.insert(ctx, missing...)
	})
	if err != nil {
		return 0, err
	}
	return len(missing), nil
}

func (s *Store) insert(ctx context.Context, registrations ...users.Registration) (caused []events.Event, err error) {
	var accounts []account
	var logins []login
	for _, r := range registrations {
		r.Version = 1
		accounts = append(accounts, stored(r.Account))
		logins = append(logins, login{Key: r.HandleKey, UserID: r.ID, Handle: true})
		if r.EmailKey != "" {
			logins = append(logins, login{Key: r.EmailKey, UserID: r.ID})
		}
		caused = append(caused, at(r.Events, 1)...)
	}
	if err := s.logins.Insert(ctx, logins...); err != nil {
		return nil, err
	}
	return caused, s.accounts.Insert(ctx, accounts...)
}

// UpdateProfile implements users.Store.
func (s *Store) UpdateProfile(ctx context.Context, user id.ID, change users.ProfileChange, event events.Event) error {
	type fields struct {
		DisplayName *string `bson:"displayName,omitempty"`
		Bio         *string `bson:"bio,omitempty"`
		AvatarID    *id.ID  `bson:"avatar,omitempty"`
		Private     *bool   `bson:"private,omitempty"`
	}
	return s.Commit(ctx, func(ctx context.Context) ([]events.Event, error) {
		changed, found, err := s.accounts.Modify(ctx, bson.M{"_id": user}, bson.M{"$set": fields(change), "$inc": bson.M{"version": 1}})
		if !found {
			return nil, err
		}
		return []events.Event{event.At(changed.Profile.Version)}, nil
	})
}

// Users implements users.Store.
func (s *Store) Users(ctx context.Context, ids []id.ID) (map[id.ID]*users.User, error) {
	accounts, err := s.accounts.Find(ctx, bson.M{"_id": mongodb.In(ids)})
	found := make(map[id.ID]*users.User, len(accounts))
	for _, a := range accounts {
		found[a.Profile.ID] = new(users.User(a.Profile))
	}
	return found, err
}

// Scan implements users.Store.
func (s *Store) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return s.accounts.Scan(ctx, after, limit)
}

package moderation

import (
	"context"
	"maps"

	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// Account is what staff may know of any account, even one that is suspended or has blocked them.
type Account struct {
	UserID    id.ID
	Handle    string
	Role      Rank
	Suspended bool
}

// summary returns nil for no account.
func summary(user *users.User) *Account {
	if user == nil {
		return nil
	}
	return &Account{UserID: user.ID, Handle: user.Handle, Role: rankOf(user.Role), Suspended: user.Standing == users.Suspended}
}

// accounts returns those that their owners have not deleted.
func (s *Service) accounts(ctx context.Context, ids ...id.ID) (map[id.ID]*users.User, error) {
	found, err := s.deps.Users.Read(ctx, id.Unique(ids))
	maps.DeleteFunc(found, func(_ id.ID, user *users.User) bool { return user.Standing == users.Closing })
	return found, err
}

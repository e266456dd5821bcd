package users

import (
	"context"
	"errors"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Account is a User with its credentials. It is never cached.
type Account struct {
	User
	EmailKey     string // Empty without an email.
	PasswordHash string // Empty if no password signs in.
	Factor       Factor
	MailedAt     time.Time // When a link was last asked for, to the millisecond.
}

// requirePassword keeps an account that an outside issuer vouches for from gaining a way in of its own.
func (a *Account) requirePassword() error {
	if a.PasswordHash == "" {
		return fault.New(fault.Forbidden, "this account signs in elsewhere, and has no password here")
	}
	return nil
}

// Standing is whether an account can be used. Any but Active hides it, and all that it has made.
type Standing string

// The standings.
const (
	Active    Standing = ""
	Suspended Standing = "suspended"
	Closing   Standing = "closing" // Its owner has deleted it, and its data is being erased.
)

// errUnchanged is how an edit says that there is nothing to save.
var errUnchanged = errors.New("unchanged")

func errNoAccount() error { return fault.New(fault.NotFound, "there is no such account") }

// change edits an account as it now stands, again if another write came first. The events that it
// causes are committed with it.
func (s *Service) change(ctx context.Context, user id.ID, edit func(*Account) error, caused ...events.Payload) (*Account, error) {
	for {
		account, err := s.deps.Store.Account(ctx, user)
		if err != nil {
			return nil, err
		}
		if account == nil || account.Standing == Closing {
			return nil, errNoAccount()
		}
		before := account.User
		if err := edit(account); errors.Is(err, errUnchanged) {
			return account, nil
		} else if err != nil {
			return nil, err
		}
		all := []events.Event{events.New(s.deps.IDs, events.UserChanged{UserID: user})}
		for _, payload := range caused {
			all = append(all, events.New(s.deps.IDs, payload))
		}
		switch saved, err := s.deps.Store.Save(ctx, *account, all...); {
		case err != nil:
			return nil, err
		case saved && (account.Epoch != before.Epoch || account.Role != before.Role):
			return account, s.recheckStreams(ctx, user)
		case saved:
			return account, nil
		}
	}
}

// SetRole changes what an account may do to others. The caller has checked who is asking.
func (s *Service) SetRole(ctx context.Context, user id.ID, role auth.Role) error {
	_, err := s.change(ctx, user, func(a *Account) error {
		a.Role = role
		return nil
	})
	return err
}

// SetSuspended suspends an account, which ends its login sessions, or restores it. The caller has
// checked who is asking.
func (s *Service) SetSuspended(ctx context.Context, user id.ID, suspended bool) error {
	_, err := s.change(ctx, user, func(a *Account) error {
		if a.Standing = Active; suspended {
			a.Standing = Suspended
			a.Epoch++
		}
		return nil
	})
	return err
}

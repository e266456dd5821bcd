package users

import (
	"context"
	"errors"
	"time"

	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Refusals of Store.Create and Store.Save.
var (
	ErrHandleTaken = errors.New("handle taken")
	ErrEmailTaken  = errors.New("email taken")
)

// Store keeps profiles and credentials. A write commits its events with it, at the account's new
// version, which starts at 1.
type Store interface {
	// Create adds an account, unless its handle key or email key is taken.
	Create(ctx context.Context, account Registration) error
	// CreateMissing adds the accounts whose handle keys are free, and returns how many. They have no email.
	CreateMissing(ctx context.Context, accounts []Registration) (int, error)
	// UpdateProfile changes an account that exists.
	UpdateProfile(ctx context.Context, user id.ID, change ProfileChange, event events.Event) error
	// Save replaces an account if it is still at the version given, and reports whether it was. The
	// account keeps its handle key.
	Save(ctx context.Context, account Account, caused ...events.Event) (bool, error)
	// Delete removes an account, and frees its keys.
	Delete(ctx context.Context, user id.ID) error

	// Users returns the accounts that exist, as values that the caller may change.
	Users(ctx context.Context, ids []id.ID) (map[id.ID]*User, error)
	// Account returns an account with its credentials, or nil if there is none.
	Account(ctx context.Context, user id.ID) (*Account, error)
	// Resolve finds accounts by handle key.
	Resolve(ctx context.Context, handleKeys []string) (map[string]id.ID, error)
	// Owners finds accounts by handle key or email key. The two cannot clash, since only an email's holds an @.
	Owners(ctx context.Context, keys []string) (map[string]id.ID, error)
	// Scan returns account IDs above after, in ascending order.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)
	// Stale returns accounts that have a StoredEmail or a Factor.Secret which does not start with the prefix.
	Stale(ctx context.Context, prefix string, limit int) ([]id.ID, error)
	// Closing returns accounts that have that standing.
	Closing(ctx context.Context, limit int) ([]id.ID, error)
}

// Registration is a new account.
type Registration struct {
	Account
	HandleKey string
	Events    []events.Event
}

// ProfileChange sets the fields that are not nil.
type ProfileChange struct {
	DisplayName *string
	Bio         *string
	AvatarID    *id.ID
	Private     *bool
}

// SessionStore keeps login sessions.
type SessionStore interface {
	CreateSession(ctx context.Context, session Session) error
	// Session returns a session, or nil if there is none. It may have expired.
	Session(ctx context.Context, session id.ID) (*Session, error)
	// SessionsOf returns sessions of the query's owner, highest first. A session's position is its ID.
	SessionsOf(ctx context.Context, query page.Query) ([]Session, error)
	// Rotate replaces a session's Refresh if its hash is still from, and reports whether it was.
	Rotate(ctx context.Context, session id.ID, from string, next Refresh) (bool, error)
	// SetDevice and SetResume replace that part of a session, if there is one.
	SetDevice(ctx context.Context, session id.ID, d device.Device) error
	SetResume(ctx context.Context, session id.ID, state string) error
	DeleteSession(ctx context.Context, session id.ID) error
	// DeleteExpired removes the sessions that expired before the given time.
	DeleteExpired(ctx context.Context, before time.Time) error
}

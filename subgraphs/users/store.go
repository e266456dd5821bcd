package users

import (
	"context"
	"errors"
	"time"

	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/id"
)

// Refusals of Store.Create.
var (
	ErrHandleTaken = errors.New("handle taken")
	ErrEmailTaken  = errors.New("email taken")
)

// Store keeps profiles and credentials. A write commits its event with it, at the account's new
// version, which starts at 1.
type Store interface {
	// Create adds an account, unless its handle key or email key is taken.
	Create(ctx context.Context, account Registration) error
	// CreateMissing adds the accounts whose handle keys are free, and returns how many. They have no email.
	CreateMissing(ctx context.Context, accounts []Registration) (int, error)
	// UpdateProfile changes an account that exists.
	UpdateProfile(ctx context.Context, user id.ID, change ProfileChange, event events.Event) error

	// Users returns the accounts that exist, as values that the caller may change.
	Users(ctx context.Context, ids []id.ID) (map[id.ID]*User, error)
	// Resolve finds accounts by handle key.
	Resolve(ctx context.Context, handleKeys []string) (map[string]id.ID, error)
	// Credentials finds an account by handle key or email key. The two cannot clash, since only an
	// email holds an @. It returns the zero value if there is none.
	Credentials(ctx context.Context, loginKey string) (Credentials, error)
	// Avatars returns those of the media that are some account's avatar.
	Avatars(ctx context.Context, media []id.ID) ([]id.ID, error)
	// Scan returns account IDs above after, in ascending order.
	Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error)
}

// Registration is a new account.
type Registration struct {
	User         User
	HandleKey    string
	EmailKey     string // Empty without an email.
	PasswordHash string // Empty if no password signs in.
	Event        events.Event
}

// Credentials is what a password is checked against.
type Credentials struct {
	UserID       id.ID
	PasswordHash string
}

// ProfileChange sets the fields that are not nil.
type ProfileChange struct {
	DisplayName *string
	Bio         *string
	AvatarID    *id.ID
}

// SessionStore keeps login sessions.
type SessionStore interface {
	CreateSession(ctx context.Context, session Session) error
	// Session returns a session, or nil if there is none. It may have expired.
	Session(ctx context.Context, session id.ID) (*Session, error)
	// Rotate replaces a session's Refresh if its hash is still from, and reports whether it was.
	Rotate(ctx context.Context, session id.ID, from string, next Refresh) (bool, error)
	// SetDevice replaces the device of a session, if there is one.
	SetDevice(ctx context.Context, session id.ID, d device.Device) error
	DeleteSession(ctx context.Context, session id.ID) error
	// DeleteExpired removes the sessions that expired before the given time.
	DeleteExpired(ctx context.Context, before time.Time) error
}

// Session is one sign-in on one device.
type Session struct {
	ID      id.ID
	UserID  id.ID
	Device  device.Device
	Refresh Refresh
}

// Refresh is the state of a session's refresh token. Its times are kept to the millisecond.
type Refresh struct {
	Hash         string
	PreviousHash string    // Of the token that was traded for this one.
	RotatedAt    time.Time // When that token was first traded.
	ExpiresAt    time.Time
}

package oauth

import (
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// ErasureMemory is how long it is known that some subject's account was erased.
const ErasureMemory = 24 * time.Hour

// Store keeps codes, keys and links. Times are kept to the millisecond.
type Store interface {
	Links

	// AddCode adds a code, unless one has its hash.
	AddCode(ctx context.Context, code Code) error
	// Code returns a code, or nil if there is none. It may have expired.
	Code(ctx context.Context, hash string) (*Code, error)
	// Redeem gives a code its session, unless it has one. It returns the one that it now has.
	Redeem(ctx context.Context, hash string, session id.ID) (id.ID, error)
	// DeleteCodes removes those that expired before the time.
	DeleteCodes(ctx context.Context, before time.Time) error

	// AddKey adds a key unless one has its number, and reports whether it did.
	AddKey(ctx context.Context, key Key) (bool, error)
	// Keys returns all of them, by number.
	Keys(ctx context.Context) ([]Key, error)
	// DeleteKeys removes those with a lower number.
	DeleteKeys(ctx context.Context, below int) error

	// Erase removes an account's codes, and leaves of its links only the subject and the time.
	Erase(ctx context.Context, user id.ID, now time.Time) error
	// DeleteErased removes what is left of the links that were erased before the time.
	DeleteErased(ctx context.Context, before time.Time) error
}

// Links keeps whose account each subject of an outside issuer is. A subject is given as a keyed digest.
type Links interface {
	// Linked returns a subject's account, or "".
	Linked(ctx context.Context, subject string) (id.ID, error)
	// Link gives a subject an account, unless it has one, or had one that was not erased before the time.
	Link(ctx context.Context, subject string, user id.ID, erasedBefore time.Time) error
}

// Code is what is kept of an authorization code.
type Code struct {
	Hash        string
	UserID      id.ID
	Epoch       int64 // The account's, as its owner signed in.
	ClientID    id.ID
	RedirectURI string
	Scope       auth.Scope
	Challenge   string
	Nonce       string
	SignedInAt  time.Time
	ExpiresAt   time.Time
	SessionID   id.ID // The one that it was traded for.
}

// Key is one of the keys that sign ID tokens.
type Key struct {
	Number int       // From 1.
	From   time.Time // When it starts to sign.
	Sealed string
}

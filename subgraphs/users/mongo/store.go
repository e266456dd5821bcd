// Package mongo owns the storage of accounts and login sessions on MongoDB.
package mongo

import (
	outbox "tidings/internal/events/mongo"
	"tidings/internal/mongodb"
)

// Store implements users.Store and users.SessionStore.
type Store struct {
	*outbox.Outbox
	accounts mongodb.Collection[account]
	logins   mongodb.Collection[login]
	sessions mongodb.Collection[session]
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{
		Outbox:   outbox.NewOutbox(db, "users"),
		accounts: mongodb.Declare[account](db, "accounts", mongodb.Index{"avatar"}),
		logins:   mongodb.Declare[login](db, "logins"),
		sessions: mongodb.Declare[session](db, "sessions", mongodb.Index{"refresh.expiresAt"}),
	}
}

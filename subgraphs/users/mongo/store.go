// Package mongo owns the storage of accounts, login sessions and partners on MongoDB.
package mongo

import (
	outbox "tidings/internal/events/mongo"
	"tidings/internal/mongodb"
)

// Store implements users.Store, users.SessionStore, partners.Store and partners.UsageStore.
type Store struct {
	*outbox.Outbox
	db        *mongodb.DB
	accounts  mongodb.Collection[account]
	logins    mongodb.Collection[login]
	sessions  mongodb.Collection[session]
	partners  mongodb.Collection[partner]
	documents mongodb.Collection[document]
	usage     mongodb.Collection[usage]
}

// New returns the Store in a database.
func New(db *mongodb.DB) *Store {
	return &Store{
		Outbox:    outbox.NewOutbox(db, "users"),
		db:        db,
		accounts:  mongodb.Declare[account](db, "accounts", mongodb.Index{"email"}, mongodb.Index{"factor.secret"}, mongodb.Index{"standing"}),
		logins:    mongodb.Declare[login](db, "logins", mongodb.Index{"user"}),
		sessions:  mongodb.Declare[session](db, "sessions", mongodb.Index{"refresh.expiresAt"}, mongodb.Index{"user", "_id"}),
		partners:  mongodb.Declare[partner](db, "partners", mongodb.Index{"client"}, mongodb.Index{"firstParty"}),
		documents: mongodb.Declare[document](db, "documents"),
		usage:     mongodb.Declare[usage](db, "usage"),
	}
}

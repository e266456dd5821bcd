package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/mongo"
	"tidings/subgraphs/users/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) storetest.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

func TestSessions(t *testing.T) {
	storetest.RunSessions(t, func(t *testing.T) users.SessionStore { return mongo.New(mongotest.New(t).Open(t)) })
}

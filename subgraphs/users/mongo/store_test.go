package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/mongo"
	"tidings/subgraphs/users/partners"
	"tidings/subgraphs/users/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) storetest.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

func TestSessions(t *testing.T) {
	storetest.RunSessions(t, func(t *testing.T) users.SessionStore { return mongo.New(mongotest.New(t).Open(t)) })
}

func TestPartners(t *testing.T) {
	storetest.RunPartners(t, func(t *testing.T) partners.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

func TestUsage(t *testing.T) {
	storetest.RunUsage(t, func(t *testing.T) partners.UsageStore { return mongo.New(mongotest.New(t).Open(t)) })
}

package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/feed/mongo"
	"tidings/subgraphs/feed/storetest"
)

func TestConversations(t *testing.T) {
	storetest.RunConversations(t, func(t *testing.T) storetest.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/mongo"
	"tidings/subgraphs/feed/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) storetest.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

func TestLog(t *testing.T) {
	storetest.RunLog(t, func(t *testing.T) feed.Log { return mongo.New(mongotest.New(t).Open(t)) })
}

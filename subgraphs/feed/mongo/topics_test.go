package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/feed/mongo"
	"tidings/subgraphs/feed/storetest"
)

func TestTopics(t *testing.T) {
	storetest.RunTopics(t, mongo.New(mongotest.New(t).Open(t)))
}

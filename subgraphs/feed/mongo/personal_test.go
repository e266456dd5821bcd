package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/feed/mongo"
	"tidings/subgraphs/feed/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, func(t *testing.T) storetest.LoggedStore { return mongo.New(mongotest.New(t).Open(t)) })
}

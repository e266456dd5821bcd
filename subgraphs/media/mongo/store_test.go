package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/media/mongo"
	"tidings/subgraphs/media/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/media/mongo"
	"tidings/subgraphs/media/storetest"
)

func TestExpiry(t *testing.T) {
	storetest.RunExpiry(t, mongo.New(mongotest.New(t).Open(t)))
}

package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/media/mongo"
	"tidings/subgraphs/media/storetest"
)

func TestExpiry(t *testing.T) {
	db := mongotest.New(t).Open(t)
	mongo.NewUploads(db) // It declares the index.
	storetest.RunExpiry(t, mongo.New(db))
}

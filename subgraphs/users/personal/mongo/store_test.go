package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/users/personal/mongo"
	"tidings/subgraphs/users/personal/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, mongo.New(mongotest.New(t).Open(t)))
}

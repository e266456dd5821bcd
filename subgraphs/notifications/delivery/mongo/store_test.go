package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/notifications/delivery/mongo"
	"tidings/subgraphs/notifications/delivery/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, mongo.New(mongotest.New(t).Open(t)))
}

package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/notifications/mongo"
	"tidings/subgraphs/notifications/storetest"
)

func TestPersonal(t *testing.T) {
	storetest.RunPersonal(t, mongo.New(mongotest.New(t).Open(t)))
}

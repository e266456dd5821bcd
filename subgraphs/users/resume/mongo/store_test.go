package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/users/resume/mongo"
	"tidings/subgraphs/users/resume/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, mongo.New(mongotest.New(t).Open(t)))
}

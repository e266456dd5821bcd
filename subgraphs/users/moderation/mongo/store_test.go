package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/users/moderation"
	"tidings/subgraphs/users/moderation/mongo"
	"tidings/subgraphs/users/moderation/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) moderation.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/users/oauth"
	"tidings/subgraphs/users/oauth/mongo"
	"tidings/subgraphs/users/oauth/storetest"
)

func TestStore(t *testing.T) {
	storetest.Run(t, func(t *testing.T) oauth.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

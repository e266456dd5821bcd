package mongo_test

import (
	"testing"

	"tidings/internal/mongodb/mongotest"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/mongo"
	"tidings/subgraphs/notifications/storetest"
)

func TestStore(t *testing.T) {
	storetest.RunStore(t, func(t *testing.T) notifications.Store { return mongo.New(mongotest.New(t).Open(t)) })
}

func TestStreams(t *testing.T) { storetest.RunStreams(t, mongo.New(mongotest.New(t).Open(t))) }

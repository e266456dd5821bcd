package mongodb

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"go.mongodb.org/mongo-driver/v2/event"
	"go.mongodb.org/mongo-driver/v2/mongo"

	"tidings/internal/fault"
)

func TestNothingIsReadFromANewPrimaryUntilItHasCaughtUp(t *testing.T) {
	var done []string
	doing := func(what string) func(context.Context) error {
		return func(context.Context) error { done = append(done, what); return nil }
	}
	f := &failover{write: doing("write")}
	elect := func(election bson.ObjectID) {
		f.monitor().ServerDescriptionChanged(&event.ServerDescriptionChangedEvent{NewDescription: event.ServerDescription{ElectionID: election}})
	}
	elect(bson.ObjectID{1})
	require.NoError(t, f.guard(t.Context(), doing("read")))
	elect(bson.ObjectID{}) // A secondary, or a lost connection.
	elect(bson.ObjectID{1})
	require.NoError(t, f.guard(t.Context(), doing("read")))

	err := f.guard(t.Context(), func(context.Context) error { elect(bson.ObjectID{2}); return mongo.ErrNoDocuments })

	assert.True(t, fault.Is(err, fault.Unavailable), err)
	assert.NotErrorIs(t, err, mongo.ErrNoDocuments, "it may be there after all")
	require.NoError(t, f.guard(t.Context(), doing("read")))
	assert.Equal(t, []string{"write", "read", "read", "write", "read"}, done)
}

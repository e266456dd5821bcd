package mongodb_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/mongodb/mongotest"
)

func TestASnapshotThatTheServerHasDroppedIsTakenAgain(t *testing.T) {
	t.Parallel()
	if mongotest.Sharded() {
		t.Skip("a router refuses so old a moment with another error")
	}
	site := mongotest.Unmade(t)
	db := site.Open(t)
	notes := declare(db)
	require.NoError(t, notes.Insert(t.Context(), note{ID: "a", Owner: "b"}))
	longAgo := bson.D{{Key: "find", Value: "notes"}, {Key: "readConcern", Value: bson.M{"level": "snapshot", "atClusterTime": bson.Timestamp{T: 1, I: 1}}}}
	dropped := site.Raw.RunCommand(t.Context(), longAgo).Err()
	require.Error(t, dropped)

	attempts := 0
	require.NoError(t, db.Snapshot(t.Context(), func(ctx context.Context) error {
		if attempts++; attempts == 1 {
			return dropped
		}
		_, err := notes.Find(ctx, bson.M{"owner": "b"})
		return err
	}))
	assert.Equal(t, 2, attempts)
}

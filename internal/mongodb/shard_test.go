package mongodb_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/contract"
	"tidings/internal/mongodb"
	"tidings/internal/mongodb/mongotest"
)

func TestEmptyCollectionsAreShardedAtOnceAndOthersWhenAsked(t *testing.T) {
	t.Parallel()
	ctx, site := t.Context(), mongotest.Unmade(t)
	earlier := make([]note, 100)
	for i := range earlier {
		earlier[i] = note{ID: strconv.Itoa(i) + "/a", Owner: strconv.Itoa(i)}
	}
	contract.Must(site.Raw.Collection("notes").InsertMany(ctx, earlier))(t)
	db := site.Open(t)
	notes, seeded := declare(db).ShardedBy("owner"), mongodb.Declare[note](db, "seeded")
	seeded.Seed(note{ID: "first"})
	mongodb.Declare[note](db, "whole").Unsharded()
	shard := func() ([]string, error) { return db.Shard(ctx, func(int) {}) }
	if !mongotest.Sharded() {
		_, err := shard()
		require.ErrorContains(t, err, "no shards")
		return
	}

	require.NoError(t, seeded.Insert(ctx, earlier...))
	assert.Equal(t, map[string]string{"seeded": "_id"}, mongotest.ShardKeys(t, site.Raw))
	assert.Equal(t, []string{"seeded: owner"}, mongotest.Broadcasts(t, site.Raw, func() {
		assert.Len(t, contract.Must(seeded.Find(ctx, bson.M{"owner": "7"}))(t), 1)
		assert.Len(t, contract.Must(seeded.Find(ctx, bson.M{"_id": mongodb.In([]string{"1/a", "2/a", "3/a", "4/a", "5/a", "6/a"})}))(t), 6)
	}))

	assert.Equal(t, []string{"notes"}, contract.Must(shard())(t))
	assert.Equal(t, map[string]string{"seeded": "_id", "notes": "owner"}, mongotest.ShardKeys(t, site.Raw))
	assert.ElementsMatch(t, earlier, contract.Must(notes.Find(ctx, bson.M{}))(t))
	assert.Empty(t, contract.Must(shard())(t))
}

package mongodb_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/page"
)

func TestListsTakeDollarsAsValues(t *testing.T) {
	t.Parallel()
	notes := declare(mongotest.New(t).Open(t))
	low, high := note{ID: "1", Owner: "$owner", Position: "$$NOW"}, note{ID: "2", Owner: "$owner", Position: "$position"}
	require.NoError(t, notes.Insert(t.Context(), low, high))

	lists := contract.Must(notes.Lists(t.Context(), "owner", bson.M{}, []page.Query{
		{Owner: "$owner", Limit: 5}, {Owner: "$owner", After: "$position", Limit: 5}, {Owner: "$$ROOT", Limit: 5},
	}))(t)

	assert.Equal(t, [][]note{{high, low}, {low}, {}}, lists)
}

func TestListsAreOneCommandThatStopsAtTheLimit(t *testing.T) {
	t.Parallel()
	const owners, length, limit = 150, 40, 3
	site := mongotest.New(t)
	notes := declare(site.Open(t))
	var all []note
	var queries []page.Query
	for owner := range owners {
		queries = append(queries, page.Query{Owner: id.ID(fmt.Sprint(owner)), After: "20", Limit: limit})
		for i := range length {
			all = append(all, note{ID: fmt.Sprint(owner, "/", i), Owner: fmt.Sprint(owner), Position: fmt.Sprintf("%02d", i)})
		}
	}
	require.NoError(t, notes.Insert(t.Context(), all...))

	cost := site.Profile(t, func() {
		lists := contract.Must(notes.Lists(t.Context(), "owner", bson.M{}, queries))(t)
		assert.Equal(t, []note{all[length+19], all[length+18], all[length+17]}, lists[1])
	})

	assert.Equal(t, mongotest.Cost{Commands: 1, Keys: owners * limit, Documents: owners * limit}, cost)
}

// Every test of a store rests on this.
func TestAScanInsideALookupIsNoticed(t *testing.T) {
	t.Parallel()
	mongotest.RequireReplicaSet(t, "check for scans")
	ctx, site := t.Context(), mongotest.New(t)
	db := site.Open(t)
	unindexed := mongodb.Declare[note](db, "unindexed")
	require.NoError(t, unindexed.Insert(ctx, note{ID: "a"}))

	contract.Must(unindexed.Lists(ctx, "owner", bson.M{}, []page.Query{{Owner: "a", Limit: 1}}))(t)

	assert.Equal(t, []string{"unindexed"}, site.Scanned(ctx, t))
	require.NoError(t, db.Drop(ctx))
}

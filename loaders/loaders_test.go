package loaders_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/id"
	"tidings/loaders"
)

type thing struct{ id id.ID }

func thingID(t *thing) id.ID { return t.id }

func counted(calls *atomic.Int64) loaders.Batch[*thing] {
	return func(_ context.Context, keys []id.ID) (map[id.ID]*thing, error) {
		calls.Add(1)
		children := map[id.ID]*thing{}
		for _, key := range keys {
			if key != "missing" {
				children[key] = &thing{key + "/child"}
			}
		}
		return children, nil
	}
}

func TestEachLevelOfACohortCostsOneBatch(t *testing.T) {
	ctx, calls := loaders.With(t.Context()), new(atomic.Int64)
	things := make([]*thing, 2000)
	for i := range things {
		things[i] = &thing{id.ID(fmt.Sprint(i))}
	}
	loaders.Together(ctx, append(things, nil, things[0]))

	var resolvers sync.WaitGroup
	for _, parent := range things {
		resolvers.Go(func() {
			child, err := loaders.Load(ctx, parent, "child", thingID, loaders.Objects(counted(calls)))
			assert.NoError(t, err)
			grandchild, err := loaders.Load(ctx, child, "child", thingID, counted(calls))
			assert.NoError(t, err)
			assert.Equal(t, parent.id+"/child/child", grandchild.id)
		})
	}
	resolvers.Wait()

	assert.EqualValues(t, 2, calls.Load())
}

func TestNothingPassesBetweenFieldsOrResponses(t *testing.T) {
	calls, parent := new(atomic.Int64), &thing{"a"}
	for range 2 {
		ctx := loaders.With(t.Context())
		for _, field := range []string{"one", "two", "one"} {
			_, err := loaders.Load(ctx, parent, field, thingID, counted(calls))
			require.NoError(t, err)
		}
	}
	assert.EqualValues(t, 4, calls.Load())
}

func TestAFailedBatchFailsTheField(t *testing.T) {
	down := errors.New("down")
	_, err := loaders.Load(loaders.With(t.Context()), &thing{"a"}, "f", thingID,
		func(context.Context, []id.ID) (map[id.ID]int, error) { return nil, down })
	assert.ErrorIs(t, err, down)
}

func TestEntitiesKeepTheirPositions(t *testing.T) {
	entities, err := loaders.Entities(loaders.With(t.Context()), []*thing{{"a"}, {"missing"}, {"a"}}, thingID, counted(new(atomic.Int64)))
	require.NoError(t, err)
	assert.Equal(t, []*thing{{"a/child"}, nil, {"a/child"}}, entities)
}

package mongo

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/backend"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/mongodb/mongotest"
)

// processes returns views of one outbox that share a clock, which the test moves.
func processes(t *testing.T, n int) ([]*Outbox, *time.Time) {
	site, now := mongotest.New(t), time.Now()
	boxes := make([]*Outbox, n)
	for i := range boxes {
		boxes[i] = NewOutbox(site.Open(t), "feed")
		boxes[i].now = func() time.Time { return now }
	}
	return boxes, &now
}

func commit(t *testing.T, box *Outbox, n int) []events.Event {
	ids, caused := id.NewSource(time.Now), make([]events.Event, n)
	for i := range caused {
		caused[i] = events.New(ids, events.PostChanged{})
	}
	require.NoError(t, box.Commit(t.Context(), func(context.Context) ([]events.Event, error) { return caused, nil }))
	return caused
}

func unsent(t *testing.T, box *Outbox, limit int) []events.Event {
	return contract.Must(box.Unsent(t.Context(), limit))(t)
}

func TestEventsAreTheirWritersUntilLeft(t *testing.T) {
	t.Parallel()
	boxes, now := processes(t, 2)
	writer, other := boxes[0], boxes[1]
	caused := commit(t, writer, 3)

	assert.Equal(t, caused, unsent(t, writer, 10))
	assert.Empty(t, unsent(t, other, 10))
	assert.Equal(t, 3, contract.Must(other.Depth(t.Context()))(t))

	*now = now.Add(lease - time.Second)
	assert.Equal(t, caused[:1], unsent(t, writer, 1), "this renews the lease of the first")

	*now = now.Add(2 * time.Second)
	assert.Equal(t, caused[1:], unsent(t, other, 10))
	assert.Equal(t, caused[:1], unsent(t, writer, 10))
}

func TestAWritersOwnEventsAreRelayedWithoutASearch(t *testing.T) {
	t.Parallel()
	site, now := mongotest.New(t), time.Now()
	var commands atomic.Int64
	db := contract.Must(mongodb.Open(site.Settings, site.Raw.Name(), backend.OnStart(func(context.Context) { commands.Add(1) })))(t)
	defer db.Close()
	box := NewOutbox(db, "feed")
	box.now = func() time.Time { return now }
	// It looks like this while a commit has reached only some shards, or if its answer is lost.
	unanswered := commit(t, box, 1)
	box.held.remove([]string{box.key(unanswered[0].ID)})
	assert.Empty(t, unsent(t, box, 10))

	caused := commit(t, box, 2)
	commands.Store(0)
	assert.Equal(t, caused, unsent(t, box, 10))
	assert.Zero(t, commands.Load())

	now = now.Add(lease - time.Second)
	assert.ElementsMatch(t, append(caused, unanswered...), eventstest.Drain(t, box))
	assert.Empty(t, unsent(t, box, 10))
}

func TestALeftBacklogIsSharedOut(t *testing.T) {
	t.Parallel()
	boxes, now := processes(t, 5)
	caused := commit(t, boxes[0], 100)
	*now = now.Add(2 * lease)

	taken := make([][]events.Event, len(boxes))
	var relays sync.WaitGroup
	for i, box := range boxes {
		relays.Go(func() {
			var err error
			taken[i], err = box.Unsent(t.Context(), len(caused))
			assert.NoError(t, err)
		})
	}
	relays.Wait()

	assert.ElementsMatch(t, caused, slices.Concat(taken...))
}

func TestStoresHaveSeparateOutboxes(t *testing.T) {
	t.Parallel()
	db := mongotest.New(t).Open(t)
	feed, users := NewOutbox(db, "feed"), NewOutbox(db, "users")
	posts, accounts := commit(t, feed, 2), commit(t, users, 1)

	assert.Equal(t, posts, eventstest.Drain(t, feed))
	assert.Equal(t, accounts, eventstest.Drain(t, users))
}

package social_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/social"
	"tidings/subgraphs/social/sqlite"
)

// ring is a site whose accounts each follow the next, and have no posts.
type ring struct {
	social.Directory
	t        *testing.T
	store    *sqlite.Store
	accounts []id.ID
	now      time.Time
	ids      *id.Source
	ranked   int // How many accounts workers have taken up.
}

func newRing(t *testing.T, size int) *ring {
	r := &ring{t: t, store: sqlitetest.Store(t, sqlite.Open), now: time.Now()}
	r.ids = id.NewSource(func() time.Time { return r.now })
	follows := make([]social.Edge, size)
	for i := range follows {
		follows[i] = social.Edge{From: id.Of(id.User, fmt.Sprintf("%04d", i)), To: id.Of(id.User, fmt.Sprintf("%04d", (i+1)%size))}
		r.accounts = append(r.accounts, follows[i].From)
	}
	contract.Must(r.process().Import(t.Context(), follows, func(int) {}))(t)
	return r
}

func (r *ring) Scan(_ context.Context, after id.ID, limit int) ([]id.ID, error) {
	rest := r.accounts[slices.Index(r.accounts, after)+1:]
	return rest[:min(len(rest), limit)], nil
}

func (r *ring) Of(_ context.Context, accounts []id.ID) (map[id.ID][]id.ID, error) {
	r.ranked += len(accounts)
	return nil, nil
}

func (*ring) Participants(context.Context, []id.ID) (map[id.ID][]id.ID, error) { return nil, nil }

// process returns a service that shares only the store with the others.
func (r *ring) process() *social.Service {
	return social.New(social.Deps{
		Store: r.store, Directory: r, Topics: r, IDs: r.ids, Now: func() time.Time { return r.now },
		Profiles: func(context.Context, []id.ID) (map[id.ID]relation.Relation, error) { return nil, nil },
	})
}

func (r *ring) handle(worker *social.Service, consumer string, all ...events.Event) {
	consumers := worker.Consumers()
	named := consumers[slices.IndexFunc(consumers, func(c events.Consumer) bool { return c.Name == consumer })]
	for _, event := range all {
		require.NoError(r.t, named.Handle(r.t.Context(), event))
	}
}

func (r *ring) first(account int) social.Suggestion {
	return *contract.Must(r.process().Suggest(r.t.Context(), as(r.accounts[account]), 1))(r.t)[0]
}

func TestWorkersShareARound(t *testing.T) {
	r, progress := newRing(t, 1001), make(chan [2]int)
	var command sync.WaitGroup
	command.Go(func() {
		last := -1
		accounts, err := r.process().Recommend(t.Context(), func(done, total int) {
			if done != last {
				last = done
				progress <- [2]int{done, total}
			}
		})
		assert.NoError(t, err)
		assert.Equal(t, 1001, accounts)
	})
	require.Equal(t, [2]int{0, 3}, <-progress)
	assert.Equal(t, social.FollowsYou, r.first(500).Reason, "a request ranks nobody")

	for i, chunk := range eventstest.Drain(t, r.store) {
		r.handle(r.process(), "social.recommend", chunk)
		assert.Equal(t, [2]int{i + 1, 3}, <-progress)
	}
	command.Wait()
	assert.Equal(t, 1001, r.ranked)
	for _, account := range []int{0, 499, 500, 1000} {
		assert.Equal(t, social.Suggestion{User: &social.Account{ID: r.accounts[(account+2)%1001]}, Reason: social.FollowedByPeopleYouFollow}, r.first(account))
	}
}

func TestARoundStartsWhenItIsDue(t *testing.T) {
	r := newRing(t, 5)
	worker := r.process()
	after := func(wait time.Duration) []events.Event {
		r.now = r.now.Add(wait)
		require.NoError(t, worker.KeepSuggestions(t.Context()))
		return eventstest.Drain(t, r.store)
	}
	stuck := after(0)
	require.Len(t, stuck, 1)
	assert.Empty(t, after(7*time.Hour), "the last is unfinished")
	assert.Empty(t, after(time.Hour), "it may yet move")
	next := after(time.Hour)
	r.handle(worker, "social.recommend", slices.Concat(stuck, next, next)...)
	assert.Equal(t, 5, r.ranked, "a replaced chunk and a repeat are passed over")
	assert.Empty(t, after(5*time.Hour))
	assert.Len(t, after(time.Hour), 1)
}

func TestChangesThatWaitTogetherShareOneRanking(t *testing.T) {
	r := newRing(t, 9)
	worker := r.process()
	for _, other := range r.accounts[2:5] {
		contract.Must(worker.Follow(t.Context(), as(r.accounts[0]), other))(t)
	}
	// This changes the version too, and has no event.
	contract.Must(worker.Import(t.Context(), []social.Edge{{From: r.accounts[0], To: r.accounts[5]}}, func(int) {}))(t)

	r.handle(worker, "social.refresh", eventstest.Drain(t, r.store)...)
	assert.Equal(t, 1, r.ranked)
	assert.Equal(t, r.accounts[6], r.first(0).User.ID)
}

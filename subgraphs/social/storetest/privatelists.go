package storetest

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/social"
)

// ListStore is a social.ListStore with its outbox.
type ListStore interface {
	social.ListStore
	events.Outbox
}

// RunLists checks the contract of social.ListStore.
func RunLists(t *testing.T, open func(*testing.T) ListStore) {
	contract.Run(t, func(t *testing.T) shelf { return shelf{open(t), id.NewSource(time.Now)} }, contract.Checks[shelf]{
		"only the owner's first write changes a list": listWrites,
		"lists and members are read in batches":       listReads,
		"keys and limits hold in a race":              listRaces,
		"an erased account leaves every list":         listErasure,
	})
}

// shelf is a store of lists with shorthand for its writes.
type shelf struct {
	ListStore
	ids *id.Source
}

const ample = 100

func (s shelf) event() events.Event { return events.New(s.ids, events.InterestsChanged{}) }

func (s shelf) list(owner id.ID) social.List {
	return social.List{ID: s.ids.New(id.List), OwnerID: owner, Name: "Friends"}
}

func (s shelf) member(list social.List, account id.ID) social.Member {
	return social.Member{Owner: list.OwnerID, List: list.ID, Account: account, Position: s.ids.Key()}
}

func (s shelf) create(t *testing.T, owner id.ID, members ...id.ID) social.List {
	list := s.list(owner)
	require.Equal(t, list.ID, contract.Must(s.CreateList(t.Context(), list, "", ample, s.event()))(t))
	for _, account := range members {
		require.NoError(t, s.AddMember(t.Context(), s.member(list, account), ample, s.event()))
	}
	return list
}

func whole(t *testing.T, source page.Source, owner id.ID) []id.ID {
	return page.IDs(contract.Must(source(t.Context(), []page.Query{{Owner: owner, Limit: ample}}))(t)[0])
}

func listWrites(t *testing.T, s shelf) {
	ctx, list := t.Context(), s.create(t, "ann", "bob", "cat")
	require.Equal(t, list.ID, contract.Must(s.CreateList(ctx, list, "", ample, s.event()))(t))
	require.Len(t, eventstest.Drain(t, s), 3)
	list.Name = "Family"
	foreign := social.List{ID: list.ID, OwnerID: "eve", Name: "Taken"}
	once := func(write func(social.List) error) {
		require.NoError(t, write(foreign))
		require.Empty(t, eventstest.Drain(t, s))
		require.NoError(t, errors.Join(write(list), write(list)))
		require.Len(t, eventstest.Drain(t, s), 1)
	}

	once(func(l social.List) error { return s.RenameList(ctx, l, s.event()) })
	once(func(l social.List) error { return s.AddMember(ctx, s.member(l, "dan"), ample, s.event()) })
	once(func(l social.List) error { return s.RemoveMember(ctx, s.member(l, "bob"), s.event()) })
	assert.Equal(t, map[id.ID]*social.List{list.ID: &list}, contract.Must(s.Lists(ctx, []id.ID{list.ID, "missing"}))(t))
	assert.Equal(t, []id.ID{"dan", "cat"}, whole(t, s.Members, list.ID))

	once(func(l social.List) error { return s.DeleteList(ctx, l.OwnerID, l.ID, s.event()) })
	require.NoError(t, s.AddMember(ctx, s.member(list, "late"), ample, s.event()))
	assert.Empty(t, contract.Must(s.Lists(ctx, []id.ID{list.ID}))(t))
	assert.Empty(t, whole(t, s.Members, list.ID))
}

func listReads(t *testing.T, s shelf) {
	ctx := t.Context()
	first, second, empty, other := s.create(t, "ann", "bob", "cat", "dan").ID, s.create(t, "ann", "bob").ID, s.create(t, "ann").ID, s.create(t, "eve", "cat").ID
	all := []id.ID{first, second, empty, other}

	counts := contract.Must(s.MemberCounts(ctx, all))(t)
	assert.Equal(t, []int{3, 1, 0, 1}, []int{counts[first], counts[second], counts[empty], counts[other]})
	assert.ElementsMatch(t, []id.ID{first, other}, contract.Must(s.Memberships(ctx, "cat", all))(t))
	assert.Equal(t, map[id.ID][]id.ID{"bob": {second, first}, "cat": {first}}, contract.Must(s.ListsHolding(ctx, "ann", []id.ID{"bob", "cat", "eve"}))(t))

	owned := contract.Must(s.OwnedLists(ctx, []page.Query{{Owner: "ann", After: string(empty), Limit: 1}, {Owner: "eve", Limit: 5}}))(t)
	assert.Equal(t, [][]page.Entry{{{Position: string(second), ID: second}}, {{Position: string(other), ID: other}}}, owned)
	start := contract.Must(s.Members(ctx, []page.Query{{Owner: first, Limit: 2}}))(t)[0]
	require.Equal(t, []id.ID{"dan", "cat"}, page.IDs(start))
	rest := contract.Must(s.Members(ctx, []page.Query{{Owner: empty, Limit: 2}, {Owner: first, After: start[1].Position, Limit: 2}}))(t)
	assert.Empty(t, rest[0])
	assert.Equal(t, []id.ID{"bob"}, page.IDs(rest[1]))
}

func listRaces(t *testing.T, s shelf) {
	const writers, most = 6, 3
	ctx, list := t.Context(), s.create(t, "ann")
	keyed, errs := make([]id.ID, writers), make([]error, 2*writers)
	var racing sync.WaitGroup
	for i := range writers {
		racing.Go(func() {
			var err error
			keyed[i], err = s.CreateList(ctx, s.list("bob"), "key", 1, s.event())
			assert.NoError(t, err, "a repeat needs no room")
			_, errs[i] = s.CreateList(ctx, s.list("cat"), "", most, s.event())
			errs[writers+i] = s.AddMember(ctx, s.member(list, id.ID(fmt.Sprint("member", i))), most, s.event())
		})
	}
	racing.Wait()

	refused := 0
	for _, err := range errs {
		if err != nil {
			require.ErrorIs(t, err, social.ErrNoRoom)
			refused++
		}
	}
	assert.Equal(t, 2*(writers-most), refused)
	assert.Len(t, eventstest.Drain(t, s), 2+2*most)
	assert.Equal(t, id.Unique(keyed), whole(t, s.OwnedLists, "bob"))
	assert.Len(t, whole(t, s.OwnedLists, "cat"), most)
	members := whole(t, s.Members, list.ID)
	require.Len(t, members, most)
	require.NoError(t, s.AddMember(ctx, s.member(list, members[0]), most, s.event()), "a repeat needs no room")
	another := s.list("dan")
	assert.Equal(t, another.ID, contract.Must(s.CreateList(ctx, another, "key", most, s.event()))(t), "each owner has their own keys")
}

func listErasure(t *testing.T, s shelf) {
	own, theirs := s.create(t, "gone", "ann"), s.create(t, "ann", "gone", "bob")
	s.create(t, "gone")
	others := []id.ID{theirs.ID, s.create(t, "bob", "gone").ID, s.create(t, "cat", "gone").ID}
	eventstest.Drain(t, s)

	for more := true; more; {
		more = contract.Must(s.EraseFromLists(t.Context(), "gone", 1))(t)
	}

	assert.Empty(t, whole(t, s.OwnedLists, "gone"))
	assert.Empty(t, whole(t, s.Members, own.ID))
	assert.Empty(t, contract.Must(s.Memberships(t.Context(), "gone", others))(t))
	assert.Equal(t, []id.ID{"bob"}, whole(t, s.Members, theirs.ID))
	assert.Empty(t, eventstest.Drain(t, s))
}

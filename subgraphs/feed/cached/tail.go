package cached

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"sync"

	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/subgraphs/feed"
)

const (
	// tailStep is the most changes that are fetched at once. A stream that is further behind asks the store for its own.
	tailStep = 2000
	// tailLength is the most that are held, in about 10 MB.
	tailLength = 40_000
)

// tail is the end of the log, which a process reads once for all its streams.
type tail struct {
	log      feed.Log
	fetching chan struct{} // Holds a token while one stream fetches for all.

	mu         sync.RWMutex
	floor, top int64 // It has every change above the one, up to the other.
	byActor    map[id.ID][]feed.Change
}

func newTail(log feed.Log) *tail { return &tail{log: log, fetching: make(chan struct{}, 1)} }

// read returns the actors' changes in a stretch of the log, unless it cannot hold that stretch.
func (t *tail) read(ctx context.Context, actors []id.ID, after, upTo int64) (changes []feed.Change, held bool, _ error) {
	if changes, held := t.find(actors, after, upTo); held {
		return changes, true, nil
	}
	select {
	case t.fetching <- struct{}{}:
	case <-ctx.Done():
		return nil, false, ctx.Err()
	}
	err := t.cover(ctx, after, upTo)
	<-t.fetching
	if err != nil && !errors.Is(err, live.ErrTrimmed) {
		return nil, false, err
	}
	changes, held = t.find(actors, after, upTo)
	return changes, held, nil
}

func (t *tail) find(actors []id.ID, after, upTo int64) (changes []feed.Change, held bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if t.byActor == nil || after < t.floor || upTo > t.top {
		return nil, false
	}
	for _, actor := range actors {
		own := t.byActor[actor]
		changes = append(changes, own[above(own, after):above(own, max(after, upTo))]...)
	}
	slices.SortFunc(changes, func(a, b feed.Change) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return slices.Compact(changes), true
}

// above returns the place of the first change past a sequence number.
func above(changes []feed.Change, sequence int64) int {
	return sort.Search(len(changes), func(i int) bool { return changes[i].Sequence > sequence })
}

// cover brings the tail up to the end of a stretch, and down to its start if that is near. Only it changes the tail.
func (t *tail) cover(ctx context.Context, after, upTo int64) error {
	upTo, from := max(upTo, t.top), t.top
	fresh := t.byActor == nil || upTo-t.top > tailStep || after < t.floor && upTo-after <= tailStep
	if fresh {
		from = max(min(after, upTo), upTo-tailStep)
	} else if upTo == t.top {
		return nil
	}
	changes, err := t.log.ReadAll(ctx, from, upTo)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.top = upTo; fresh {
		t.floor, t.byActor = from, map[id.ID][]feed.Change{}
	}
	for _, change := range changes {
		t.byActor[change.ActorID] = append(t.byActor[change.ActorID], change)
	}
	if t.top-t.floor > tailLength {
		t.dropUpTo(t.top - tailLength/2)
	}
	return nil
}

func (t *tail) dropUpTo(floor int64) {
	t.floor = floor
	for actor, own := range t.byActor {
		if t.byActor[actor] = slices.Clone(own[above(own, floor):]); len(t.byActor[actor]) == 0 {
			delete(t.byActor, actor)
		}
	}
}

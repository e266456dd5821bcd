package feed

import (
	"context"
	"errors"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/id"
	"tidings/internal/page"
)

const (
	// idleCheck keeps a quiet stream's mark inside the replay window, and bounds the harm of a lost signal.
	idleCheck = 5 * time.Minute
	// retryPause is the wait before a stream tries a failed store again.
	retryPause = time.Second
)

func followeesTopic(user id.ID) string { return "followees/" + string(user) }

func activityTopics(accounts []id.ID) []string {
	topics := make([]string, len(accounts))
	for i, account := range accounts {
		topics[i] = "activity/" + string(account)
	}
	return topics
}

// Subscribe returns the changes to the viewer's home feed after a cursor, or from now on if there
// is none. The channel closes only when ctx ends: a stream waits out a store's outage.
func (s *Service) Subscribe(ctx context.Context, viewer auth.Viewer, after *string) (<-chan *Event, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	mark, err := parseMark(after)
	if err == nil && mark == (Mark{}) {
		mark, err = s.deps.Changes.Head(ctx)
	}
	if err != nil {
		return nil, err
	}
	st := &stream{service: s, viewer: viewer, mark: mark, out: make(chan *Event), bell: bus.NewBell()}
	go st.run(ctx)
	return st.out, nil
}

// stream is one subscriber. Live delivery is replay: a signal only wakes it, and it reads the Log
// from its own mark at its own pace. So it buffers nothing, and nobody waits for it.
type stream struct {
	service *Service
	viewer  auth.Viewer
	mark    Mark
	out     chan *Event
	bell    bus.Bell
	unwatch func()
	watched []id.ID
}

func (st *stream) run(ctx context.Context) {
	defer close(st.out)
	for ctx.Err() == nil {
		wait := min(idleCheck, st.service.deps.Settings.ReplayAge/2)
		if err := st.catchUp(ctx); err != nil && ctx.Err() == nil {
			st.service.deps.Log.WarnContext(ctx, "a feed stream will try again", "error", err)
			wait = retryPause
		}
		select {
		case <-st.bell:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	if st.unwatch != nil {
		st.unwatch()
	}
}

// catchUp sends everything between the stream's mark and the head of the Log.
func (st *stream) catchUp(ctx context.Context) error {
	// The head comes first, so that the mark never passes a change by someone followed before it.
	head, err := st.service.deps.Changes.Head(ctx)
	if err != nil {
		return err
	}
	v, err := st.service.view(ctx, st.viewer, Name{})
	if err != nil {
		return err
	}
	st.watch(v)
	changes, err := st.pending(ctx, v, head)
	if errors.Is(err, ErrTrimmed) {
		return st.send(ctx, &Event{Kind: Gap, mark: head})
	}
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(changes, page.MaxSize) {
		events, err := st.service.events(ctx, v, head.Epoch, batch)
		if err != nil {
			return err
		}
		for _, event := range events {
			if err := st.send(ctx, event); err != nil {
				return err
			}
		}
	}
	st.mark = head
	return nil
}

// pending returns the reader's changes up to head, or ErrTrimmed if they cannot all be replayed.
func (st *stream) pending(ctx context.Context, v *view, head Mark) ([]Change, error) {
	if st.mark == head {
		return nil, nil
	}
	if st.mark.Epoch != head.Epoch || st.mark.Sequence > head.Sequence {
		return nil, ErrTrimmed
	}
	most := st.service.deps.Settings.ReplayEvents
	changes, err := st.service.deps.Changes.Read(ctx, v.all(), st.mark.Sequence, head.Sequence, most+1)
	if len(changes) > most {
		return nil, ErrTrimmed
	}
	return changes, err
}

// watch listens for the activity of the feed's sources.
func (st *stream) watch(v *view) {
	if st.unwatch != nil {
		if slices.Equal(st.watched, v.all()) {
			return
		}
		st.unwatch()
	}
	st.unwatch = st.service.deps.Bus.Watch(st.bell, append(activityTopics(v.all()), followeesTopic(v.UserID))...)
	st.watched = v.all()
	st.bell.Ring() // For whatever happened before the watch began.
}

func (st *stream) send(ctx context.Context, event *Event) error {
	select {
	case st.out <- event:
		st.mark = event.mark
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

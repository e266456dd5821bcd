package feed

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/page"
)

const liveCursors page.List = "live"

func activityTopics(sources []id.ID) []string {
	topics := make([]string, len(sources))
	for i, source := range sources {
		topics[i] = "activity/" + string(source)
	}
	return topics
}

func (s *Service) liveConfig() live.Config {
	return live.Config{Bus: s.deps.Bus, Log: s.deps.Log, ReplayAge: s.deps.Settings.ReplayAge}
}

// start returns the mark of a subscription's cursor, or the Log's head if there is none.
func (s *Service) start(ctx context.Context, after *string) (live.Mark, error) {
	mark, err := live.ParseMark(liveCursors, after)
	if err == nil && mark == (live.Mark{}) {
		return s.deps.Changes.Head(ctx)
	}
	return mark, err
}

// head returns the Log's head. A mark from another process can be ahead of this one's copy of that.
func (s *Service) head(ctx context.Context, known live.Mark) (live.Mark, error) {
	head, err := s.deps.Changes.Head(ctx)
	if err != nil || known.Reaches(head) {
		return head, err
	}
	return s.deps.Changes.Head(cache.Bypass(ctx))
}

// pending returns the sources' changes from a mark up to head, or live.ErrTrimmed if they cannot all be replayed.
func (s *Service) pending(ctx context.Context, sources []id.ID, mark, head live.Mark) ([]Change, error) {
	if mark == head {
		return nil, nil
	}
	if !mark.Reaches(head) {
		return nil, live.ErrTrimmed
	}
	most := s.deps.Settings.ReplayEvents
	changes, err := s.deps.Changes.Read(ctx, sources, mark.Sequence, head.Sequence, most+1)
	if len(changes) > most {
		return nil, live.ErrTrimmed
	}
	return changes, err
}

// Subscribe returns the changes to a feed after a cursor, or from now on if there is none. It waits
// out a store's outage, and ends only with ctx or when its list is deleted.
func (s *Service) Subscribe(ctx context.Context, viewer auth.Viewer, name Name, after *string) (<-chan *Event, error) {
	if name.personal() {
		if err := viewer.Require(); err != nil {
			return nil, err
		}
	}
	if name.kind == id.List {
		if _, err := s.view(ctx, viewer, name); errors.Is(err, errNoFeed) {
			return nil, errNoList()
		}
	}
	mark, err := s.start(ctx, after)
	if err != nil {
		return nil, err
	}
	return live.Run(ctx, s.liveConfig(), (&feedStream{service: s, viewer: viewer, name: name, mark: mark}).catchUp), nil
}

func errNoList() error { return fault.In("listId", fault.NotFound, "there is no such list") }

// feedStream is one subscriber's place in a feed.
type feedStream struct {
	service *Service
	viewer  auth.Viewer
	name    Name
	mark    live.Mark
	watched []id.ID
}

// catchUp sends everything between the stream's mark and the head of the Log.
func (f *feedStream) catchUp(ctx context.Context, stream *live.Stream[*Event]) error {
	// The head comes first, so that the mark never passes a change by someone followed before it.
	head, err := f.service.head(ctx, f.mark)
	if err != nil {
		return err
	}
	v, err := f.service.view(ctx, f.viewer, f.name)
	if errors.Is(err, errNoFeed) {
		return live.ErrEnded
	} else if err != nil {
		return err
	}
	sources := append(v.all(), v.ownChannels()...)
	if !slices.Equal(sources, f.watched) {
		f.watched = sources
		stream.Watch(activityTopics(sources)...)
	}
	if err = f.replay(ctx, stream, v, sources, head); errors.Is(err, live.ErrTrimmed) {
		return f.send(ctx, stream, &Event{Kind: Gap, mark: head})
	}
	return err
}

// replay returns live.ErrTrimmed as soon as it meets something that only a new fetch can put right.
func (f *feedStream) replay(ctx context.Context, stream *live.Stream[*Event], v *view, sources []id.ID, head live.Mark) error {
	changes, err := f.service.pending(ctx, sources, f.mark, head)
	if err != nil {
		return err
	}
	if err := f.replayable(ctx, v, changes, head); err != nil {
		return err
	}
	for batch := range slices.Chunk(changes, page.MaxSize) {
		events, err := f.service.events(ctx, v, head.Epoch, batch)
		if err != nil {
			return err
		}
		if err := f.send(ctx, stream, events...); err != nil {
			return err
		}
	}
	f.mark = head
	return nil
}

func (f *feedStream) send(ctx context.Context, stream *live.Stream[*Event], events ...*Event) error {
	for _, event := range events {
		if err := stream.Send(ctx, event); err != nil {
			return err
		}
		f.mark = event.mark
	}
	return nil
}

package media

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// ProgressStore is the part of a Store that says how far processing has got.
type ProgressStore interface {
	// SetPercent raises the Percent of media that is still Processing. It commits no event.
	SetPercent(ctx context.Context, media id.ID, percent int) error
}

func topic(media id.ID) string { return "media/" + string(media) }

// reporter records progress in steps of 5%, up to 95, as the files have yet to be stored then.
func (s *Service) reporter(ctx context.Context, m *Media) func(done float64) {
	reported := m.Percent
	return func(done float64) {
		if percent := int(done*19) * 5; percent > reported && s.deps.Store.SetPercent(ctx, m.ID, percent) == nil {
			reported = percent
			_ = s.deps.Bus.Signal(ctx, topic(m.ID)) // The next step, or the end, makes up for a failure.
		}
	}
}

func (s *Service) announce(ctx context.Context, _ events.Event, changed events.MediaChanged) error {
	return s.deps.Bus.Signal(ctx, topic(changed.MediaID))
}

// Watch sends media as it stands, and again as its processing advances. The channel closes when that
// has ended, or the viewer can no longer see the media.
func (s *Service) Watch(ctx context.Context, viewer auth.Viewer, media id.ID) (<-chan *Media, error) {
	changed := bus.NewBell()
	stop := s.deps.Bus.Watch(changed, topic(media))
	m, err := s.one(ctx, viewer, media)
	if m == nil {
		stop()
		return nil, cmp.Or(err, fault.In("id", fault.NotFound, "there is no such media"))
	}
	updates := make(chan *Media)
	go func() {
		defer close(updates)
		defer stop()
		for m != nil {
			select {
			case updates <- m:
			case <-ctx.Done():
				return
			}
			m = s.advanced(ctx, viewer, m, changed)
		}
	}()
	return updates, nil
}

// advanced waits for media to get further than it was. It returns nil if it never will.
func (s *Service) advanced(ctx context.Context, viewer auth.Viewer, was *Media, changed bus.Bell) *Media {
	const recheck = 15 * time.Second // Nothing signals a deletion, or that a store is back.
	for was.Status == Processing {
		select {
		case <-changed:
		case <-time.After(recheck):
		case <-ctx.Done():
			return nil
		}
		if m, err := s.one(ctx, viewer, was.ID); err == nil && (m == nil || m.Progress() > was.Progress()) {
			return m
		}
	}
	return nil
}

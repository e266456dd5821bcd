package media

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/blob"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/scalar"
)

// processor returns the handler that makes the renditions of some kinds of upload. It may run twice
// at once, or while the media is removed. Removal deletes the row first, so whichever of the two ends
// later deletes the blobs.
func (s *Service) processor(kinds ...Kind) events.Handler {
	return events.On(func(ctx context.Context, _ events.Event, uploaded events.MediaUploaded) error {
		found, err := s.deps.Store.Media(ctx, []id.ID{uploaded.MediaID})
		switch m := found[uploaded.MediaID]; {
		case err != nil:
			return err
		case m == nil:
			return s.deleteBlobs(ctx, uploaded.MediaID)
		case m.Status != Processing || !slices.Contains(kinds, scalar.OrZero(m.Kind)):
			return nil
		default:
			return s.process(ctx, m)
		}
	})
}

func (s *Service) process(ctx context.Context, m *Media) error {
	content, err := s.render(ctx, m)
	switch failure := fault.Public(err); {
	case err == nil:
		content.Status = Ready
		slices.SortStableFunc(content.Files, byWidth)
	case errors.Is(err, blob.ErrNotFound):
		content = m.Content
		content.Status, content.Failure = Failed, new("the server has lost the file: upload it again")
	case failure.Code == fault.BadUserInput, failure.Code == fault.LimitExceeded:
		s.deps.Log.DebugContext(ctx, "an upload cannot be processed", "media", m.ID, "error", err)
		content = m.Content
		content.Status, content.Failure = Failed, &failure.Message
	default:
		return err // Not the file's fault, so worth another try.
	}
	exists, err := s.deps.Store.Finish(ctx, m.ID, content, events.New(s.deps.IDs, events.MediaChanged{MediaID: m.ID}))
	if exists || err != nil {
		return err
	}
	return s.deleteBlobs(ctx, m.ID)
}

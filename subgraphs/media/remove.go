package media

import (
	"context"
	"errors"

	"tidings/internal/events"
	"tidings/internal/id"
)

// remove frees the space of a deleted post's media, which has been unreadable since the deletion.
func (s *Service) remove(ctx context.Context, _ events.Event, post events.PostChanged) error {
	if !post.Deleted || len(post.MediaIDs) == 0 {
		return nil
	}
	if err := s.deps.Store.Delete(ctx, post.MediaIDs); err != nil {
		return err
	}
	for _, media := range post.MediaIDs {
		if err := s.deleteBlobs(ctx, media); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) deleteBlobs(ctx context.Context, media id.ID) error {
	return errors.Join(
		s.deps.Blobs.DeletePrefix(ctx, originalPrefix(media)),
		s.deps.Blobs.DeletePrefix(ctx, renditionPrefix(media)),
	)
}

package feed

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Delete deletes one of the viewer's posts.
func (s *Service) Delete(ctx context.Context, viewer auth.Viewer, postID id.ID) error {
	if err := viewer.Require(); err != nil {
		return err
	}
	all, err := s.judgeAll(ctx, viewer, []id.ID{postID})
	switch post := all[postID]; {
	case err != nil:
		return err
	case post.verdict != hidden && post.AuthorID == viewer.UserID:
		post.Deleted = true
		event := events.New(s.deps.IDs, post.Changed())
		if err := s.foretell(ctx, event, postID, post.followed()...); err != nil {
			return err
		}
		return s.deps.Store.DeletePost(ctx, postID, event)
	case post.verdict == shown:
		return fault.In("id", fault.Forbidden, "only its author can delete a post")
	default:
		return errNoPost("id")
	}
}

package feed

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// Find returns a post, without its tally, if the viewer may see it. If not, removed is whether they may
// know that it is no longer there.
func (s *Service) Find(ctx context.Context, viewer auth.Viewer, postID id.ID) (_ *Post, removed bool, _ error) {
	all, err := s.judgeAll(ctx, viewer, []id.ID{postID})
	if post := all[postID]; post.verdict == shown {
		return post.Post, false, nil
	}
	return nil, all[postID].verdict == gone, err
}

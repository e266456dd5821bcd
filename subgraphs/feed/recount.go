package feed

import (
	"context"

	"tidings/internal/id"
)

const recountBatch = 100

// Recount works every post's counts out again from its reactions and replies, and returns how many were wrong.
func (s *Service) Recount(ctx context.Context, advance func(int)) (mended int, _ error) {
	for after := id.ID(""); ; {
		posts, err := s.deps.Store.Scan(ctx, after, recountBatch)
		if len(posts) == 0 || err != nil {
			return mended, err
		}
		wrong, err := s.deps.Store.Recount(ctx, posts)
		if err != nil {
			return mended, err
		}
		mended, after = mended+wrong, posts[len(posts)-1]
		advance(len(posts))
	}
}

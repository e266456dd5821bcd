package feed

import (
	"context"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

type exportedReaction struct {
	PostID    id.ID     `json:"postId"`
	CreatedAt time.Time `json:"createdAt"`
}

func (s *Service) exportReactions(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	if err := archive.List(w, "likes.json", s.given(ctx, viewer.UserID, Like)); err != nil {
		return err
	}
	return archive.List(w, "reposts.json", s.given(ctx, viewer.UserID, Repost))
}

func (s *Service) given(ctx context.Context, account id.ID, kind ReactionKind) archive.Reader[exportedReaction] {
	return func(after string) (records []exportedReaction, next string, _ error) {
		reactions, err := s.deps.Store.ReactionsBy(ctx, page.Query{Owner: account, After: after, Limit: page.MaxSize})
		for _, r := range reactions {
			if next = r.Position; r.Active && r.Kind == kind {
				records = append(records, exportedReaction{r.PostID, id.Of(id.Event, r.Position).Time()})
			}
		}
		return records, next, err
	}
}

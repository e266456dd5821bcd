package feed

import (
	"context"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

type exportedPost struct {
	ID          id.ID      `json:"id"`
	CreatedAt   time.Time  `json:"createdAt"`
	Text        string     `json:"text"`
	Visibility  Visibility `json:"visibility"`
	TakenDown   bool       `json:"takenDown,omitempty"`
	MediaIDs    []id.ID    `json:"mediaIds,omitempty"`
	ReplyToID   id.ID      `json:"replyToId,omitempty"`
	QuoteID     id.ID      `json:"quoteId,omitempty"`
	LikeCount   int        `json:"likeCount"`
	RepostCount int        `json:"repostCount"`
	ReplyCount  int        `json:"replyCount"`
}

type exportedReaction struct {
	PostID    id.ID     `json:"postId"`
	CreatedAt time.Time `json:"createdAt"`
}

// Export writes the viewer's posts and reactions. Of others' posts it gives only the IDs that the viewer named.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	err := archive.List(w, "posts.json", archive.Pages(
		func(request page.Request) (page.Page[*Post], error) {
			pages, err := s.PostsBy(ctx, viewer, []id.ID{viewer.UserID}, request)
			return pages[viewer.UserID], err
		},
		func(posts []*Post) (records []exportedPost, _ error) {
			for _, p := range posts {
				records = append(records, exportedPost{
					p.ID, p.CreatedAt(), p.Text, p.Visibility, p.TakenDown, p.MediaIDs, p.ReplyTo.PostID, p.Quote.PostID, p.LikeCount, p.RepostCount, p.ReplyCount,
				})
			}
			return records, nil
		}))
	if err != nil {
		return err
	}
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

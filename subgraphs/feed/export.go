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
	return s.exportReactions(ctx, viewer, w)
}

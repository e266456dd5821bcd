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
	ID             id.ID      `json:"id"`
	CreatedAt      time.Time  `json:"createdAt"`
	Text           string     `json:"text"`
	ContentWarning string     `json:"contentWarning,omitempty"`
	Language       string     `json:"language,omitempty"`
	Visibility     Visibility `json:"visibility"`
	ListID         id.ID      `json:"listId,omitempty"`
	WhoCanReply    ReplyRule  `json:"whoCanReply,omitempty"`
	Poll           *Poll      `json:"poll,omitempty"`
	EditedAt       *time.Time `json:"editedAt,omitempty"`
	History        []Version  `json:"history,omitempty"`
	TakenDown      bool       `json:"takenDown,omitempty"`
	MediaIDs       []id.ID    `json:"mediaIds,omitempty"`
	ReplyToID      id.ID      `json:"replyToId,omitempty"`
	QuoteID        id.ID      `json:"quoteId,omitempty"`
	LikeCount      int        `json:"likeCount"`
	RepostCount    int        `json:"repostCount"`
	ReplyCount     int        `json:"replyCount"`
}

type exportedVote struct {
	PostID    id.ID     `json:"postId"`
	Choices   []int     `json:"choices"`
	CreatedAt time.Time `json:"createdAt"`
}

// Export writes the viewer's posts, votes and reactions, and what they have been served. Of others' posts it gives only IDs.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	err := archive.List(w, "posts.json", archive.Pages(
		func(request page.Request) (page.Page[*Post], error) {
			pages, err := s.PostsBy(ctx, viewer, []id.ID{viewer.UserID}, request)
			return pages[viewer.UserID], err
		},
		func(posts []*Post) (records []exportedPost, _ error) {
			history, err := s.versions(ctx, posts)
			for _, p := range posts {
				records = append(records, exportedPost{
					p.ID, p.CreatedAt(), p.Text, p.ContentWarning, p.Language, p.Visibility, p.ListID, p.ReplyRule, p.Poll, p.EditedAt, history[p.ID],
					p.TakenDown, p.MediaIDs, p.ReplyTo.PostID, p.Quote.PostID, p.LikeCount, p.RepostCount, p.ReplyCount,
				})
			}
			return records, err
		}))
	if err != nil {
		return err
	}
	if err := archive.List(w, "votes.json", s.votes(ctx, viewer.UserID)); err != nil {
		return err
	}
	if err := archive.List(w, "for-you.json", s.servings(ctx, viewer.UserID)); err != nil {
		return err
	}
	return s.exportReactions(ctx, viewer, w)
}

func (s *Service) votes(ctx context.Context, account id.ID) archive.Reader[exportedVote] {
	return func(after string) (records []exportedVote, next string, _ error) {
		votes, err := s.deps.Store.VotesBy(ctx, page.Query{Owner: account, After: after, Limit: page.MaxSize})
		for _, v := range votes {
			next, records = v.Position, append(records, exportedVote{v.PostID, v.Choices.indexes(), id.Of(id.Event, v.Position).Time()})
		}
		return records, next, err
	}
}

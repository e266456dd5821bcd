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
	Emoji     string    `json:"emoji,omitempty"`
}

func (s *Service) exportReactions(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	for _, file := range []struct {
		name string
		kind ReactionKind
	}{{"likes.json", Like}, {"reposts.json", Repost}, {"reactions.json", EmojiPrefix}, {"bookmarks.json", Bookmark}, {"pins.json", Pin}} {
		if err := archive.List(w, file.name, s.given(ctx, viewer.UserID, file.kind)); err != nil {
			return err
		}
	}
	return nil
}

// given reads an account's reactions of one kind or, for EmojiPrefix, all its emoji.
func (s *Service) given(ctx context.Context, account id.ID, kind ReactionKind) archive.Reader[exportedReaction] {
	return func(after string) (records []exportedReaction, next string, _ error) {
		reactions, err := s.deps.Store.ReactionsBy(ctx, page.Query{Owner: account, After: after, Limit: page.MaxSize})
		for _, r := range reactions {
			e, isEmoji := r.Kind.Emoji()
			if next = r.Position; r.Active && (r.Kind == kind || isEmoji && kind == EmojiPrefix) {
				records = append(records, exportedReaction{r.PostID, id.Of(id.Event, r.Position).Time(), e.Qualified()})
			}
		}
		return records, next, err
	}
}

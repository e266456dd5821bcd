package feed

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
)

// TakeDownStore is what a Store also does on a site that has moderators.
type TakeDownStore interface {
	// SetTakenDown marks a post that is not deleted, or unmarks it. The post keeps all else, with its
	// places in lists.
	SetTakenDown(ctx context.Context, post id.ID, down bool, event events.Event) error
}

// SetTakenDown hides a post from everyone but its author, or restores it. The caller has checked who is asking.
func (s *Service) SetTakenDown(ctx context.Context, postID id.ID, down bool) error {
	posts, err := s.deps.Store.Posts(ctx, []id.ID{postID})
	if len(posts) == 0 {
		return err
	}
	event := events.New(s.deps.IDs, events.PostModerated{PostID: postID, AuthorID: posts[0].AuthorID, TakenDown: down})
	return s.deps.TakeDowns.SetTakenDown(ctx, postID, down, event)
}

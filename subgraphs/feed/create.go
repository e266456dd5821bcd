package feed

import (
	"cmp"
	"context"
	"errors"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

const maxMedia = 4

// Draft is what an author sends.
type Draft struct {
	Text               string
	ContentWarning     string
	Language           string
	Visibility         Visibility
	ListID             id.ID
	ReplyRule          ReplyRule
	MediaIDs           []id.ID
	Poll               *PollDraft
	ReplyToID, QuoteID id.ID
	IdempotencyKey     string
}

// Create publishes a post. For a repeated idempotency key it returns the first post, or nil if
// that has been deleted.
func (s *Service) Create(ctx context.Context, viewer auth.Viewer, draft Draft) (*Post, error) {
	if err := cmp.Or(viewer.Require(), draft.check()); err != nil {
		return nil, err
	}
	if draft.IdempotencyKey != "" {
		// Before the other checks: a retry must succeed even if what it refers to has gone since.
		first, err := s.deps.Store.PostByKey(ctx, viewer.UserID, draft.IdempotencyKey)
		if err != nil {
			return nil, err
		}
		if first != "" {
			return s.post(ctx, viewer, first)
		}
	}
	post, err := s.compose(ctx, viewer, draft)
	if err != nil {
		return nil, err
	}
	stored, err := s.deps.Store.CreatePost(ctx, post, draft.IdempotencyKey, events.New(s.deps.IDs, post.Changed()))
	switch {
	case errors.Is(err, ErrMediaTaken):
		return nil, fault.In("mediaIds", fault.Conflict, "one of these media is attached to another post: upload it again")
	case err != nil:
		return nil, err
	case stored != post.ID:
		return s.post(ctx, viewer, stored)
	}
	// The author sees the post at once. If this fails, fan-out will do it.
	if err := s.deps.Timelines.Push(ctx, []id.ID{post.AuthorID}, page.Entry{Position: post.ID.Key(), ID: post.ID}); err != nil {
		s.deps.Log.WarnContext(ctx, "cannot push a post to its author's timeline", "error", err)
	}
	return post, nil
}

func (d Draft) check() error {
	switch {
	case len(d.MediaIDs) > maxMedia:
		return fault.In("mediaIds", fault.LimitExceeded, "a post can have at most %d media", maxMedia)
	case len(id.Unique(d.MediaIDs)) != len(d.MediaIDs):
		return fault.Invalid("mediaIds", "mediaIds has a blank or repeated id")
	case (d.Visibility == Listed) != (d.ListID != ""):
		return fault.Invalid("listId", "listId and the visibility LIST go together: give both, or neither")
	case d.ReplyToID != "" && d.ReplyRule.restricts():
		return fault.Invalid("whoCanReply", "a reply follows the rule of its thread: leave whoCanReply out")
	}
	return checkKey(d.IdempotencyKey)
}

// compose checks what a draft says and refers to, and returns it as a post.
func (s *Service) compose(ctx context.Context, viewer auth.Viewer, draft Draft) (*Post, error) {
	post := &Post{AuthorID: viewer.UserID, MediaIDs: draft.MediaIDs, Quote: Reference{PostID: draft.QuoteID}}
	words, err := s.read(ctx, Wording{&draft.Text, &draft.ContentWarning, &draft.Language})
	if err != nil {
		return nil, err
	}
	if err := words.applyTo(post); err != nil {
		return nil, err
	}
	if err := s.address(ctx, post, draft); err != nil {
		return nil, err
	}
	if err := s.link(ctx, viewer, post, draft); err != nil {
		return nil, err
	}
	if len(post.MediaIDs) > 0 {
		if err := s.deps.Uploads.CheckUsable(ctx, viewer.UserID, "mediaIds", post.MediaIDs); err != nil {
			return nil, err
		}
	}
	post.ID = s.deps.IDs.New(id.Post)
	if draft.Poll != nil {
		post.Poll, err = draft.Poll.open(post.CreatedAt())
	}
	return post, err
}

// address sets a post's audience. What a private account posts stays with its followers if it opens up later.
func (s *Service) address(ctx context.Context, post *Post, draft Draft) error {
	post.Visibility, post.ListID = draft.Visibility, draft.ListID
	switch draft.Visibility {
	case Public:
		own, err := s.deps.Graph.Relations(ctx, post.AuthorID, []id.ID{post.AuthorID})
		if own[post.AuthorID].Private {
			post.Visibility = Followers
		}
		return err
	case Listed:
		if _, found, err := s.deps.Audiences.ListMembers(ctx, post.AuthorID, draft.ListID); !found || err != nil {
			return cmp.Or(err, fault.In("listId", fault.NotFound, "there is no such list"))
		}
	}
	return nil
}

// link sets what a post answers and quotes, and who may answer it.
func (s *Service) link(ctx context.Context, viewer auth.Viewer, post *Post, draft Draft) error {
	if draft.ReplyRule.restricts() {
		post.ReplyRule = draft.ReplyRule
	}
	if draft.ReplyToID != "" {
		parent, err := s.require(ctx, viewer, "replyToId", draft.ReplyToID)
		if err != nil {
			return err
		}
		if allowed, err := s.CanReply(ctx, viewer, []*Post{parent}); !allowed[parent.ID] {
			return cmp.Or(err, fault.In("replyToId", fault.Forbidden, "the author of this thread has limited who may reply"))
		}
		post.ReplyTo, post.ReplyRule = Reference{parent.ID, parent.AuthorID}, parent.ReplyRule
	}
	if draft.QuoteID != "" {
		quoted, err := s.require(ctx, viewer, "quoteId", draft.QuoteID)
		if err != nil {
			return err
		}
		post.Quote = Reference{quoted.ID, quoted.AuthorID}
	}
	return nil
}

// require returns a post that the viewer may see, or an error that names the field.
func (s *Service) require(ctx context.Context, viewer auth.Viewer, field string, postID id.ID) (*Post, error) {
	all, err := s.judgeAll(ctx, viewer, []id.ID{postID})
	if all[postID].verdict != shown {
		return nil, cmp.Or(err, errNoPost(field))
	}
	return all[postID].Post, nil
}

func errNoPost(field string) error { return fault.In(field, fault.NotFound, "there is no such post") }

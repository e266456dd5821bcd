package feed

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/text"
)

const (
	maxCharacters = 1000
	maxBytes      = 10 << 10
	maxMedia      = 4
	maxMentions   = 50
	maxKeyBytes   = 200
)

// Draft is what an author sends.
type Draft struct {
	Text               string
	Visibility         Visibility
	MediaIDs           []id.ID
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
	stored, err := s.deps.Store.CreatePost(ctx, post, draft.IdempotencyKey, events.New(s.deps.IDs, post.changed()))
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
	case strings.TrimSpace(d.Text) == "" && len(d.MediaIDs) == 0 && d.QuoteID == "":
		return fault.Invalid("text", "a post needs text, media or a quote")
	}
	return cmp.Or(
		text.Limit{Characters: maxCharacters, Bytes: maxBytes}.Check("text", d.Text),
		text.Limit{Characters: maxKeyBytes, Bytes: maxKeyBytes}.Check("idempotencyKey", d.IdempotencyKey),
	)
}

// compose checks what a draft refers to, and returns it as a post.
func (s *Service) compose(ctx context.Context, viewer auth.Viewer, draft Draft) (post *Post, err error) {
	hashtags, handles := markup(draft.Text)
	post = &Post{AuthorID: viewer.UserID, Text: draft.Text, Visibility: draft.Visibility, Hashtags: hashtags, MediaIDs: draft.MediaIDs}
	if post.MentionIDs, err = s.mentions(ctx, handles); err != nil {
		return nil, err
	}
	if post.ReplyTo, err = s.refer(ctx, viewer, "replyToId", draft.ReplyToID); err != nil {
		return nil, err
	}
	if post.Quote, err = s.refer(ctx, viewer, "quoteId", draft.QuoteID); err != nil {
		return nil, err
	}
	if len(post.MediaIDs) > 0 {
		if err := s.deps.Uploads.CheckUsable(ctx, viewer.UserID, "mediaIds", post.MediaIDs); err != nil {
			return nil, err
		}
	}
	post.ID = s.deps.IDs.New(id.Post)
	return post, nil
}

// mentions returns the accounts that have the handles. A handle that nobody has is plain text.
func (s *Service) mentions(ctx context.Context, handles []string) ([]id.ID, error) {
	if len(handles) == 0 {
		return nil, nil
	}
	if len(handles) > maxMentions {
		return nil, fault.In("text", fault.LimitExceeded, "a post can mention at most %d accounts", maxMentions)
	}
	accounts, err := s.deps.Directory.Resolve(ctx, handles)
	return id.Each(handles, func(handle string) id.ID { return accounts[text.HandleKey(handle)] }), err
}

func (s *Service) refer(ctx context.Context, viewer auth.Viewer, field string, postID id.ID) (Reference, error) {
	if postID == "" {
		return Reference{}, nil
	}
	post, err := s.require(ctx, viewer, field, postID)
	if err != nil {
		return Reference{}, err
	}
	return Reference{PostID: post.ID, AuthorID: post.AuthorID}, nil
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

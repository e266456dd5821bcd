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

// maxPins is how many of its posts an account can pin.
const maxPins = 5

// React has the viewer like, repost, bookmark or pin a post, or give it an emoji.
func (s *Service) React(ctx context.Context, viewer auth.Viewer, kind ReactionKind, postID id.ID) (*Post, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	post, err := s.require(ctx, viewer, "postId", postID)
	switch {
	case err != nil:
		return nil, err
	case kind == Repost && !post.IsPublic():
		return nil, fault.In("postId", fault.Forbidden, "only a public post of an account that is not private can be reposted")
	case kind == Pin && post.AuthorID != viewer.UserID:
		return nil, fault.In("postId", fault.Forbidden, "only its author can pin a post")
	}
	event := s.reacted(kind, events.Reaction{PostID: postID, AuthorID: post.AuthorID, UserID: viewer.UserID, Active: true})
	// Fan-out takes a repost's position from the event's ID.
	if err := s.give(ctx, Reaction{Kind: kind, PostID: postID, UserID: viewer.UserID, Position: event.ID.Key()}, event); err != nil {
		return nil, err
	}
	return s.counted(ctx, viewer, postID)
}

func (s *Service) give(ctx context.Context, r Reaction, event events.Event) error {
	var err, full error
	switch _, isEmoji := r.Kind.Emoji(); {
	case isEmoji:
		r.Position = s.deps.IDs.Key() // The event's is for AnyEmoji.
		err = s.deps.Store.AddEmoji(ctx, r, maxEmojiGiven, event)
		full = fault.In("emoji", fault.LimitExceeded, "an account can give a post at most %d emoji: take one back first", maxEmojiGiven)
	case r.Kind == Pin:
		err = s.deps.Store.Pin(ctx, r, maxPins, event)
		full = fault.In("postId", fault.LimitExceeded, "an account can pin at most %d posts: unpin one first", maxPins)
	default:
		err = s.deps.Store.React(ctx, r, event)
	}
	if errors.Is(err, ErrTooMany) {
		return full
	}
	return err
}

// Withdraw undoes React. It returns nil for a post that the viewer can no longer see.
func (s *Service) Withdraw(ctx context.Context, viewer auth.Viewer, kind ReactionKind, postID id.ID) (*Post, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	all, err := s.judgeAll(ctx, viewer, []id.ID{postID})
	post := all[postID]
	if post.Post == nil {
		return nil, cmp.Or(err, errNoPost("postId"))
	}
	withdraw := s.deps.Store.Withdraw
	if _, isEmoji := kind.Emoji(); isEmoji {
		withdraw = s.deps.Store.RemoveEmoji
	}
	event := s.reacted(kind, events.Reaction{PostID: postID, AuthorID: post.AuthorID, UserID: viewer.UserID})
	if kind == Repost {
		if err := s.foretellUnreposting(ctx, event, post.Post, viewer.UserID); err != nil {
			return nil, err
		}
	}
	given, err := withdraw(ctx, Reaction{Kind: kind, PostID: postID, UserID: viewer.UserID}, event)
	if err != nil || !given && post.verdict != shown {
		return nil, cmp.Or(err, errNoPost("postId"))
	}
	return s.counted(ctx, viewer, postID)
}

func (s *Service) reacted(kind ReactionKind, reaction events.Reaction) events.Event {
	switch kind {
	case Like:
		return events.New(s.deps.IDs, events.LikeChanged(reaction))
	case Repost:
		return events.New(s.deps.IDs, events.RepostChanged(reaction))
	case Bookmark:
		return events.New(s.deps.IDs, events.BookmarkChanged(reaction))
	case Pin:
		return events.New(s.deps.IDs, events.PinChanged(reaction))
	default:
		return events.New(s.deps.IDs, events.EmojiChanged(reaction))
	}
}

// Reactors returns a read of the accounts that give each post a kind of reaction. Its caller has
// checked that the viewer may see those posts.
func (s *Service) Reactors(kind ReactionKind) func(context.Context, auth.Viewer, []id.ID, page.Request) (map[id.ID]page.Page[*Account], error) {
	reactors := func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		return s.deps.Store.Reactors(ctx, kind, queries)
	}
	return func(ctx context.Context, viewer auth.Viewer, posts []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
		return page.FillEach(ctx, posts, request, reactors, page.For(viewer, s.Accounts))
	}
}

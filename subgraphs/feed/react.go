package feed

import (
	"cmp"
	"context"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

// React has the viewer like or repost a post.
func (s *Service) React(ctx context.Context, viewer auth.Viewer, kind ReactionKind, postID id.ID) (*Post, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	post, err := s.require(ctx, viewer, "postId", postID)
	if err != nil {
		return nil, err
	}
	if kind == Repost && post.Visibility != Public {
		return nil, fault.In("postId", fault.Forbidden, "only a public post can be reposted")
	}
	event := s.reacted(kind, events.Reaction{PostID: postID, AuthorID: post.AuthorID, UserID: viewer.UserID, Active: true})
	// Fan-out takes a repost's position from the event's ID.
	reaction := Reaction{Kind: kind, PostID: postID, UserID: viewer.UserID, Position: event.ID.Key()}
	if err := s.deps.Store.React(ctx, reaction, event); err != nil {
		return nil, err
	}
	return s.post(ctx, viewer, postID)
}

// Withdraw takes the viewer's like or repost back. It returns nil for a post that they can no longer see.
func (s *Service) Withdraw(ctx context.Context, viewer auth.Viewer, kind ReactionKind, postID id.ID) (*Post, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	all, err := s.judgeAll(ctx, viewer, []id.ID{postID})
	post := all[postID]
	if post.Post == nil {
		return nil, cmp.Or(err, errNoPost("postId"))
	}
	event := s.reacted(kind, events.Reaction{PostID: postID, AuthorID: post.AuthorID, UserID: viewer.UserID})
	given, err := s.deps.Store.Withdraw(ctx, Reaction{Kind: kind, PostID: postID, UserID: viewer.UserID}, event)
	if err != nil || !given && post.verdict != shown {
		return nil, cmp.Or(err, errNoPost("postId"))
	}
	return s.post(ctx, viewer, postID)
}

func (s *Service) reacted(kind ReactionKind, reaction events.Reaction) events.Event {
	if kind == Repost {
		return events.New(s.deps.IDs, events.RepostChanged(reaction))
	}
	return events.New(s.deps.IDs, events.LikeChanged(reaction))
}

// Likers returns a page of the accounts that like each post. The caller has checked that the viewer may see those.
func (s *Service) Likers(ctx context.Context, viewer auth.Viewer, posts []id.ID, request page.Request) (map[id.ID]page.Page[*Account], error) {
	likers := func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		return s.deps.Store.Reactors(ctx, Like, queries)
	}
	return page.FillEach(ctx, posts, request, likers, page.For(viewer, s.Accounts))
}

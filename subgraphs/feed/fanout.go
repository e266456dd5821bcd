package feed

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

const reposterBatch = 1000

// Consumers returns the handlers that carry writes to timelines and streams.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{{Name: "feed.fanout", Concurrency: 32, Handlers: []events.Handler{
		events.On(s.onPost), events.On(s.onModerated), events.On(s.onRepost), events.On(s.onMedia), events.On(s.onFollow),
	}}}
}

func (s *Service) onPost(ctx context.Context, event events.Event, post events.PostChanged) error {
	if post.Deleted {
		return s.revise(ctx, event, post.PostID, post.AuthorID)
	}
	if err := s.push(ctx, post.AuthorID, page.Entry{Position: post.PostID.Key(), ID: post.PostID}); err != nil {
		return err
	}
	return s.announce(ctx, event, Posted, post.PostID, post.AuthorID)
}

// onModerated leaves timelines alone: they hold the post throughout, and reads judge it.
func (s *Service) onModerated(ctx context.Context, event events.Event, post events.PostModerated) error {
	if post.TakenDown {
		return s.revise(ctx, event, post.PostID, post.AuthorID)
	}
	return s.spread(ctx, event, Restored, post.PostID, post.AuthorID)
}

func (s *Service) onRepost(ctx context.Context, event events.Event, repost events.RepostChanged) error {
	if !repost.Active {
		return s.announce(ctx, event, Unreposted, repost.PostID, repost.UserID)
	}
	if err := s.push(ctx, repost.UserID, page.Entry{Position: event.ID.Key(), ID: repost.PostID}); err != nil {
		return err
	}
	return s.announce(ctx, event, Reposted, repost.PostID, repost.UserID)
}

// onMedia updates a post that was published before its media was ready.
func (s *Service) onMedia(ctx context.Context, event events.Event, media events.MediaChanged) error {
	attached, err := s.deps.Store.Attachments(ctx, []id.ID{media.MediaID})
	if err != nil || len(attached) == 0 {
		return err
	}
	posts, err := s.deps.Store.Posts(ctx, []id.ID{attached[media.MediaID]})
	if err != nil || len(posts) == 0 {
		return err
	}
	return s.revise(ctx, event, posts[0].ID, posts[0].AuthorID)
}

// onFollow has the follower's open streams look again at whom they follow.
func (s *Service) onFollow(ctx context.Context, _ events.Event, follow events.FollowChanged) error {
	return s.deps.Bus.Signal(ctx, followeesTopic(follow.FollowerID))
}

// push adds an entry to the timelines of its actor and their followers, unless they are too many.
// Then the actor is marked as pulled, for good: timelines lack this entry even if followers leave.
func (s *Service) push(ctx context.Context, actor id.ID, entry page.Entry) error {
	pulled, err := s.deps.Store.Pulled(ctx, []id.ID{actor})
	if err != nil {
		return err
	}
	var followers []id.ID
	if len(pulled) == 0 {
		if followers, err = s.deps.Graph.Audience(ctx, actor, s.deps.Settings.PushLimit+1); err != nil {
			return err
		}
	}
	if len(followers) > s.deps.Settings.PushLimit {
		if err := s.deps.Store.MarkPulled(ctx, actor); err != nil {
			return err
		}
		followers = nil
	}
	return s.deps.Timelines.Push(ctx, append(followers, actor), entry)
}

func (s *Service) revise(ctx context.Context, event events.Event, post, author id.ID) error {
	return s.spread(ctx, event, Revised, post, author)
}

// spread announces a change to a post along every path by which it reached a feed.
func (s *Service) spread(ctx context.Context, event events.Event, kind ChangeKind, post, author id.ID) error {
	if err := s.announce(ctx, event, kind, post, author); err != nil {
		return err
	}
	for query := (page.Query{Owner: post, Limit: reposterBatch}); ; {
		lists, err := s.deps.Store.Reactors(ctx, Repost, []page.Query{query})
		if err != nil || len(lists[0]) == 0 {
			return err
		}
		if err := s.announce(ctx, event, kind, post, page.IDs(lists[0])...); err != nil {
			return err
		}
		query.After = lists[0][len(lists[0])-1].Position
	}
}

// announce logs a change for each actor, and wakes the streams of their followers.
func (s *Service) announce(ctx context.Context, event events.Event, kind ChangeKind, post id.ID, actors ...id.ID) error {
	changes := make([]Change, len(actors))
	for i, actor := range actors {
		changes[i] = Change{Key: event.ID.Key() + actor.Key(), Kind: kind, ActorID: actor, PostID: post}
	}
	if err := s.deps.Changes.Append(ctx, s.deps.Now(), changes); err != nil {
		return err
	}
	return s.deps.Bus.Signal(ctx, activityTopics(actors)...)
}

// Sweep drops the changes that are too old to replay.
func (s *Service) Sweep(ctx context.Context) error {
	return s.deps.Changes.Trim(ctx, s.deps.Now().Add(-s.deps.Settings.ReplayAge))
}

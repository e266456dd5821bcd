package feed

import (
	"context"
	"errors"
	"slices"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

const reposterBatch = 1000

// Consumers returns the handlers that carry writes to timelines and streams.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{
		{Name: "feed.fanout", Concurrency: 32, Handlers: []events.Handler{
			events.On(s.onPost), events.On(s.onModerated), events.On(s.onRepost), events.On(s.onMedia), events.On(s.onFollow), events.On(s.onInterests),
		}},
		// Chunks have a queue of their own, so that a large author never delays a small one.
		{Name: "feed.chunks", Concurrency: 4, Handlers: []events.Handler{events.On(s.onChunk)}},
	}
}

func (s *Service) onPost(ctx context.Context, event events.Event, post events.PostChanged) error {
	sources := live(post.AuthorID, post.Channels)
	if post.Deleted || post.Edited {
		return s.spread(ctx, event, Revised, post.PostID, sources)
	}
	if err := s.push(ctx, post.AuthorID, page.Entry{Position: post.PostID.Key(), ID: post.PostID}); err != nil {
		return err
	}
	return s.announce(ctx, event, Posted, post.PostID, sources...)
}

// onModerated leaves timelines alone: they hold the post throughout, and reads judge it.
func (s *Service) onModerated(ctx context.Context, event events.Event, post events.PostModerated) error {
	if post.TakenDown {
		return s.revise(ctx, event, Revised, post.PostID)
	}
	return s.revise(ctx, event, Restored, post.PostID)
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
	return s.revise(ctx, event, Revised, attached[media.MediaID])
}

// onFollow has the follower's open streams look again at whom they follow.
func (s *Service) onFollow(ctx context.Context, _ events.Event, follow events.FollowChanged) error {
	return s.deps.Bus.Signal(ctx, followeesTopic(follow.FollowerID))
}

func (s *Service) onInterests(ctx context.Context, _ events.Event, interests events.InterestsChanged) error {
	return s.deps.Bus.Signal(ctx, followeesTopic(interests.UserID))
}

// live returns those of a post's sources that a stream can listen to.
func live(author id.ID, channels []id.ID) []id.ID {
	return slices.DeleteFunc(append([]id.ID{author}, channels...), func(source id.ID) bool { return source == publicChannel })
}

func (s *Service) revise(ctx context.Context, event events.Event, kind ChangeKind, post id.ID) error {
	posts, err := s.deps.Store.Posts(ctx, []id.ID{post})
	if len(posts) == 0 {
		return err
	}
	return s.spread(ctx, event, kind, post, live(posts[0].AuthorID, posts[0].Channels()))
}

// spread announces a change to a post along every path by which it reached a feed.
func (s *Service) spread(ctx context.Context, event events.Event, kind ChangeKind, post id.ID, sources []id.ID) error {
	if err := s.announce(ctx, event, kind, post, sources...); err != nil {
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

// Sweep drops the changes that are too old to replay, and lists posts that predate channels.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(s.deps.Changes.Trim(ctx, s.deps.Now().Add(-s.deps.Settings.ReplayAge)), s.backfill(ctx))
}

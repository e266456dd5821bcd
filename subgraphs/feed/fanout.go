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

// The names of the consumers that append to the Log.
const (
	Fanout  = "feed.fanout"
	Streams = "feed.streams"
)

// Consumers returns the handlers that carry writes to timelines and streams, and the one that ranks.
func (s *Service) Consumers() []events.Consumer {
	return []events.Consumer{
		{Name: Fanout, Concurrency: 32, Handlers: []events.Handler{
			events.On(s.onPost), events.On(s.onModerated), events.On(s.onRepost), events.On(s.onMedia),
		}},
		{Name: Streams, Concurrency: 16, Handlers: []events.Handler{
			events.On(s.onFollow), events.On(s.onBlock), events.On(s.onInterests), events.OnChange(s.onAccount),
		}},
		// Chunks have a queue of their own, so that a large author never delays a small one.
		{Name: "feed.chunks", Concurrency: 4, Handlers: []events.Handler{events.On(s.onChunk)}},
		{Name: "feed.rankings", Concurrency: 4, Handlers: []events.Handler{events.On(s.onRankingDue)}},
	}
}

func (s *Service) onPost(ctx context.Context, event events.Event, post events.PostChanged) error {
	if post.Deleted || post.Edited {
		return s.revise(ctx, event, Revised, post.PostID, post.Channels...)
	}
	if err := s.push(ctx, post.AuthorID, page.Entry{Position: post.PostID.Key(), ID: post.PostID}); err != nil {
		return err
	}
	posts, err := s.deps.Store.Posts(ctx, []id.ID{post.PostID})
	if len(posts) == 0 {
		return err
	}
	return s.announce(ctx, event, Posted, post.PostID, posts[0].streamed(nil)...)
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

// onAccount takes a suspended account's latest posts and reposts off open streams.
func (s *Service) onAccount(ctx context.Context, _ events.Event, account events.UserChanged) error {
	if absent, err := s.deps.Absentees.Among(ctx, account.UserID); len(absent) == 0 {
		return err
	}
	return s.retract(ctx, account.UserID, turnDepth)
}

// retract has streams look again at so many of an absent account's latest posts and reposts.
func (s *Service) retract(ctx context.Context, account id.ID, depth int) error {
	entries, err := s.deps.Store.Activity(ctx, []id.ID{account}, Span{Limit: depth})
	for _, entry := range entries {
		event := events.Event{ID: s.deps.IDs.New(id.Event)}
		if entry.Position == entry.ID.Key() {
			err = errors.Join(err, s.revise(ctx, event, Revised, entry.ID))
		} else {
			err = errors.Join(err, s.announce(ctx, event, Unreposted, entry.ID, account))
		}
	}
	return err
}

// revise is spread for a post whose sources have to be looked up. It has more, if it has just left them.
func (s *Service) revise(ctx context.Context, event events.Event, kind ChangeKind, post id.ID, more ...id.ID) error {
	posts, err := s.deps.Store.Posts(ctx, []id.ID{post})
	if len(posts) == 0 {
		return err
	}
	return s.spread(ctx, event, kind, post, posts[0].streamed(append(more, discussionOf(post))))
}

// streamed returns the post's sources that a stream can listen to, with some more.
func (p *Post) streamed(more []id.ID) []id.ID {
	sources := append(p.followed(), more...)
	if p.ReplyTo.PostID != "" {
		sources = append(sources, discussionOf(p.ReplyTo.PostID))
	}
	return slices.DeleteFunc(id.Unique(sources), isPublicChannel)
}

// followed returns the post's author and hashtags.
func (p *Post) followed() []id.ID {
	return append([]id.ID{p.AuthorID}, slices.DeleteFunc(p.Channels(), isPublicChannel)...)
}

func isPublicChannel(source id.ID) bool { return source == publicChannel }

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
	if err := s.deps.Changes.Append(ctx, s.deps.Now(), changesOf(event, kind, post, actors)); err != nil {
		return err
	}
	return s.deps.Bus.Signal(ctx, activityTopics(actors)...)
}

// Sweep drops the changes that are too old to replay, keeps the rankings current, and lists posts that predate channels.
func (s *Service) Sweep(ctx context.Context) error {
	return errors.Join(s.deps.Changes.Trim(ctx, s.deps.Now().Add(-s.deps.Settings.ReplayAge)), s.sweepRankings(ctx), s.backfill(ctx))
}

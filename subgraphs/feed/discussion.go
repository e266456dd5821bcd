package feed

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/live"
)

// PostEventKind is what a PostEvent tells of.
type PostEventKind string

// The values of the PostEventKind enum.
const (
	PostCounted  PostEventKind = "COUNTED"
	PostUpdated  PostEventKind = "UPDATED"
	PostRemoved  PostEventKind = "REMOVED"
	ReplyAdded   PostEventKind = "REPLY_ADDED"
	ReplyUpdated PostEventKind = "REPLY_UPDATED"
	ReplyRemoved PostEventKind = "REPLY_REMOVED"
	PostGap      PostEventKind = "GAP"
)

// PostEvent is a change to one post, or among its replies.
type PostEvent struct {
	Kind        PostEventKind
	Post, Reply *Post
	ReplyID     *id.ID
	mark        live.Mark
}

// Cursor returns where to resume after this event.
func (e *PostEvent) Cursor() string { return e.mark.Cursor(liveCursors) }

// discussionOf returns the channel of the changes to a post and to its direct replies.
func discussionOf(post id.ID) id.ID { return id.Digest(id.Channel, "discussion/"+string(post)) }

// counted wakes the streams of a post whose counts the viewer has changed, and returns it as it is now.
// Counts are not logged: a stream reads them as they are, and finds them later if the signal is lost.
func (s *Service) counted(ctx context.Context, viewer auth.Viewer, post id.ID) (*Post, error) {
	_ = s.deps.Bus.Signal(ctx, activityTopics([]id.ID{discussionOf(post)})...)
	return s.post(ctx, viewer, post)
}

// SubscribeToPost returns a post's counts, now and as they change, and the changes to it and its
// replies after a cursor. It ends once the viewer can no longer see the post.
func (s *Service) SubscribeToPost(ctx context.Context, viewer auth.Viewer, post id.ID, after *string) (<-chan *PostEvent, error) {
	mark, err := s.start(ctx, after)
	if err != nil {
		return nil, err
	}
	if _, err := s.require(ctx, viewer, "id", post); err != nil {
		return nil, err
	}
	return live.Run(ctx, s.liveConfig(), (&postStream{service: s, viewer: viewer, post: post, mark: mark}).catchUp), nil
}

// postStream is one subscriber's place in a post's discussion.
type postStream struct {
	service *Service
	viewer  auth.Viewer
	post    id.ID
	mark    live.Mark

	sent   *counts
	sentAt time.Time
}

type counts struct {
	Tally
	Emoji []*EmojiTally
	Poll  *PollResult
}

func (p *postStream) catchUp(ctx context.Context, stream *live.Stream[*PostEvent]) error {
	s, sources := p.service, []id.ID{discussionOf(p.post), turnsOf(p.viewer.UserID)}
	stream.Watch(activityTopics(sources)...)
	stream.Rest(live.Pace) // However fast the likes come.
	head, err := s.head(ctx, p.mark)
	if err != nil {
		return err
	}
	changes, err := s.pending(ctx, sources, p.mark, head)
	gap := errors.Is(err, live.ErrTrimmed)
	if err != nil && !gap {
		return err
	}
	// A block or a mute may have changed which replies are shown.
	gap = gap || slices.ContainsFunc(changes, func(c Change) bool { return c.Kind == Filtered && c.PostID != "" })
	changes = slices.DeleteFunc(changes, func(c Change) bool { return gap || c.turn() })
	all, err := s.judgeAll(ctx, p.viewer, append(id.Each(changes, func(c Change) id.ID { return c.PostID }), p.post))
	if err != nil {
		return err
	}
	posts, err := s.present(ctx, p.viewer, all, withheld)
	if err != nil {
		return err
	}
	var events []*PostEvent
	switch {
	case posts[p.post] == nil:
		return errors.Join(stream.Send(ctx, &PostEvent{Kind: PostRemoved, mark: head}), live.ErrEnded)
	case gap:
		events = append(events, &PostEvent{Kind: PostGap, mark: head})
	}
	for _, change := range changes {
		if event := p.meaning(change, all[change.PostID], posts[change.PostID]); event != nil {
			event.mark = live.Mark{Epoch: head.Epoch, Sequence: change.Sequence}
			events = append(events, event)
		}
	}
	for _, event := range events {
		if err := stream.Send(ctx, event); err != nil {
			return err
		}
	}
	p.mark = head
	return p.count(ctx, stream, posts[p.post])
}

func (p *postStream) meaning(change Change, known judged, post *Post) *PostEvent {
	switch {
	case change.PostID == p.post:
		return &PostEvent{Kind: PostUpdated, Post: post}
	case known.verdict == hidden || known.author.Muting:
		return nil
	case post != nil && change.arrival():
		return &PostEvent{Kind: ReplyAdded, ReplyID: &post.ID, Reply: post}
	case post != nil:
		return &PostEvent{Kind: ReplyUpdated, ReplyID: &post.ID, Reply: post}
	case change.arrival():
		return nil
	default:
		return &PostEvent{Kind: ReplyRemoved, ReplyID: &change.PostID}
	}
}

// count sends the post if its counts have changed, no more often than suits the device.
func (p *postStream) count(ctx context.Context, stream *live.Stream[*PostEvent], post *Post) error {
	s := p.service
	pace, err := live.PaceOf(ctx, s.deps.Devices, p.viewer)
	if err != nil {
		return err
	}
	if early := pace - s.deps.Now().Sub(p.sentAt); p.sent != nil && early > 0 {
		stream.WakeWithin(early)
		return nil
	}
	emoji, err := s.Emoji(ctx, p.viewer, []id.ID{p.post})
	if err != nil {
		return err
	}
	polls, err := s.Polls(ctx, p.viewer, []*Post{post})
	now := &counts{post.Tally, emoji[p.post], polls[p.post]}
	if err != nil || reflect.DeepEqual(now, p.sent) {
		return err
	}
	p.sent, p.sentAt = now, s.deps.Now()
	return stream.Send(ctx, &PostEvent{Kind: PostCounted, Post: post, mark: p.mark})
}

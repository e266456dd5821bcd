package feed

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Chunk is one step in pushing an entry to the timelines of an account's followers.
type Chunk events.ChunkDue

// Key tells a chunk from its actor's others.
func (c Chunk) Key() string { return c.Position + "/" + c.After }

// push starts an entry on its way to timelines. Once it returns, every follower's next read finds
// the entry: readers merge in an account that has anything unpushed as far down as their page reaches.
// So nothing is lost when an author crosses the limit either way, or while a chunk waits.
func (s *Service) push(ctx context.Context, actor id.ID, entry page.Entry) error {
	if err := s.deps.Timelines.Push(ctx, []id.ID{actor}, entry); err != nil {
		return err
	}
	followers, err := s.deps.Graph.FollowerCount(ctx, actor)
	if err != nil {
		return err
	}
	if followers > s.deps.Settings.PushLimit {
		return s.deps.Store.MarkPulled(ctx, actor, entry.Position)
	}
	return s.pushChunk(ctx, Chunk{ActorID: actor, PostID: entry.ID, Position: entry.Position})
}

// pushChunk owes the next chunk before it pushes its own, so that another worker can start on that.
func (s *Service) pushChunk(ctx context.Context, chunk Chunk) error {
	size := s.deps.Settings.PushChunk
	followers, err := s.deps.Graph.FollowersOf(ctx, page.Query{Owner: chunk.ActorID, After: chunk.After, Limit: size + 1})
	if err != nil {
		return err
	}
	if len(followers) > size {
		next := chunk
		followers, next.After = followers[:size], followers[size-1].Position
		if err := s.deps.Store.OweChunk(ctx, next, events.New(s.deps.IDs, events.ChunkDue(next))); err != nil {
			return err
		}
	}
	return s.deps.Timelines.Push(ctx, page.IDs(followers), page.Entry{Position: chunk.Position, ID: chunk.PostID})
}

func (s *Service) onChunk(ctx context.Context, _ events.Event, due events.ChunkDue) error {
	if err := s.pushChunk(ctx, Chunk(due)); err != nil {
		return err
	}
	return s.deps.Store.SettleChunk(ctx, Chunk(due))
}

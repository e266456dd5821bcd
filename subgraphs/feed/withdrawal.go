package feed

import (
	"context"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// withdrawalsOf returns the channel of the posts that are about to leave a source's activity. No stream follows it.
func withdrawalsOf(source id.ID) id.ID { return id.Digest(id.Channel, "withdrawals/"+string(source)) }

// foretell must precede a write that takes a post out of the sources' activity. The write's own change is logged
// later, when a stream may have stopped reading them. This way a turn finds the post in one place or the other.
func (s *Service) foretell(ctx context.Context, event events.Event, post id.ID, sources ...id.ID) error {
	return s.deps.Changes.Append(ctx, s.deps.Now(), changesOf(event, Revised, post, id.Each(sources, withdrawalsOf)))
}

// leftBehind returns the posts that a turn's subject may have brought to the feed, and that the feed would no longer
// have even with the subject let in: they have been withdrawn, or a second turn has shut them out.
// own is the subject's activity, read earlier. It returns live.ErrTrimmed if one of them must not be named.
func (s *Service) leftBehind(ctx context.Context, v *view, turn Change, standing relation.Relation, own []page.Entry) (posts []id.ID, _ error) {
	subject := turn.PostID
	if subject == "" {
		return nil, nil
	}
	foretold, err := s.deps.Changes.Latest(ctx, withdrawalsOf(subject), turnDepth)
	if err != nil {
		return nil, err
	}
	withdrawn := id.Each(foretold, func(c Change) id.ID { return c.PostID })
	all, err := s.judgeAll(ctx, v.Viewer, id.Unique(append(page.IDs(own), withdrawn...)))
	leaving, left := id.Set(withdrawn), v.fedBy(turn) && !v.sources[subject] || v.sources[subject] && v.muted[subject]
	for postID, post := range all {
		if post.AuthorID == subject {
			post.verdict = judge(v.UserID, post.Post, standing, post.listed)
		}
		switch {
		case postID.Key() > turn.Key:
		case post.AuthorID != subject && standing.Private && !standing.Following: // Only its followers know a private account's reposts.
		case post.verdict == hidden && left && post.AuthorID != subject && post.author.Blocked():
			return nil, live.ErrTrimmed
		case post.verdict == gone, post.verdict != hidden && (left || leaving[postID]):
			posts = append(posts, postID)
		}
	}
	return posts, err
}

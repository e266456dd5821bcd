package feed

import (
	"context"
	"slices"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// withdrawalsOf returns the channel of the posts that are about to leave a source's activity.
func withdrawalsOf(source id.ID) id.ID { return id.Digest(id.Channel, "withdrawals/"+string(source)) }

// foretell must precede a write that takes a post out of the sources' activity. The write's own change is logged
// later, when a stream may have stopped reading them. This way a turn finds the post in one place or the other.
func (s *Service) foretell(ctx context.Context, event events.Event, post id.ID, sources ...id.ID) error {
	return s.deps.Changes.Append(ctx, s.deps.Now(), changesOf(event, Foretold, post, id.Each(sources, withdrawalsOf)))
}

// foretellUnreposting is foretell for a repost that is being undone. Anyone may ask to undo one, so
// it counts as the author's loss only if there is one.
func (s *Service) foretellUnreposting(ctx context.Context, event events.Event, post *Post, reposter id.ID) error {
	tallies, err := s.deps.Store.Tallies(cache.Bypass(ctx), reposter, []id.ID{post.ID})
	if err != nil {
		return err
	}
	if !tallies[post.ID].ViewerReposted {
		return s.foretell(ctx, event, post.ID, reposter)
	}
	return s.foretell(ctx, event, post.ID, reposter, post.AuthorID)
}

// foretellUntagging is foretell for the hashtags that an edit will drop. One that will be refused drops none.
func (s *Service) foretellUntagging(ctx context.Context, post *Post, words wording) error {
	after, _ := words.edit(post, s.deps.Now())
	if after == nil {
		return nil
	}
	kept := id.Set(after.Channels())
	dropped := slices.DeleteFunc(post.Channels(), func(channel id.ID) bool { return kept[channel] })
	if len(dropped) == 0 {
		return nil
	}
	return s.foretell(ctx, events.Event{ID: s.deps.IDs.New(id.Event)}, post.ID, append(dropped, post.AuthorID)...)
}

// leftBehind returns the posts that a turn's subject may have brought to the feed, and that the feed would no longer
// have even with the subject let in: they have been withdrawn, or a second turn has shut them out.
// own is the subject's activity, read earlier. It returns live.ErrTrimmed if one of them must not be named: it is behind
// a block, or came during the turn.
func (s *Service) leftBehind(ctx context.Context, v *view, turn Change, standing relation.Relation, own []page.Entry) (posts []id.ID, _ error) {
	subject := turn.PostID
	if subject == "" {
		return nil, nil
	}
	foretold, err := s.deps.Changes.Latest(ctx, withdrawalsOf(subject), turnDepth)
	if err != nil {
		return nil, err
	}
	relations, err := s.deps.Graph.Relations(ctx, v.UserID, []id.ID{subject})
	if err != nil {
		return nil, err
	}
	blocked, withdrawn := relations[subject].Blocked(), id.Each(foretold, func(c Change) id.ID { return c.PostID })
	all, err := s.judgeAll(ctx, v.Viewer, id.Unique(append(page.IDs(own), withdrawn...)))
	leaving, left := id.Set(withdrawn), v.fedBy(turn) && !v.sources[subject]
	for postID, post := range all {
		theirs := post.AuthorID == subject
		if theirs {
			post.verdict = judge(v.UserID, post.Post, standing, post.listed)
		}
		lost := leaving[postID] || post.verdict == gone
		switch {
		case postID.Key() > turn.Key && !turn.during(postID.Key()), theirs && post.verdict == hidden, !lost && !left:
		case !theirs && standing.Private && !standing.Following: // Only its followers know a private account's reposts.
		case blocked && lost, !theirs && post.author.Blocked() && left, postID.Key() > turn.Key && (left || !theirs):
			return nil, live.ErrTrimmed
		case postID.Key() < turn.Key && post.verdict != hidden && (theirs || !blocked):
			posts = append(posts, postID)
		}
	}
	return posts, err
}

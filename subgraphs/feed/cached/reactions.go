package cached

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// repostDepth is how many of a post's latest reposts are kept.
const repostDepth = 200

// counts returns each post's tally, as nobody in particular sees it.
func (s store) counts(ctx context.Context, posts []id.ID) ([]feed.Tally, error) {
	return cache.Facts[feed.Tally]{Cache: s.cache, Kind: countsKind, Load: func(ctx context.Context, posts []id.ID) (map[id.ID]feed.Tally, error) {
		return s.Store.Tallies(ctx, "", posts)
	}}.Get(ctx, posts)
}

// part is what one viewer has done with a post.
type part struct{ liked, reposted bool }

// partID is under the viewer's own ID, so no other viewer can be given it.
func partID(viewer, post id.ID) id.ID { return viewer + "/" + post }

// Tallies looks for the viewer's part only in posts that someone has reacted to. So a new post costs
// one read, however many it is streamed to.
func (s store) Tallies(ctx context.Context, viewer id.ID, posts []id.ID) (map[id.ID]feed.Tally, error) {
	if !s.cache.Usable(ctx) {
		return s.Store.Tallies(ctx, viewer, posts)
	}
	counts, err := s.counts(ctx, posts)
	if err != nil {
		return nil, err
	}
	tallies := make(map[id.ID]feed.Tally, len(posts))
	var wanted []id.ID
	for i, post := range posts {
		if tallies[post] = counts[i]; viewer != "" && counts[i].LikeCount+counts[i].RepostCount > 0 {
			wanted = append(wanted, partID(viewer, post))
		}
	}
	postOf := func(key id.ID) id.ID { return key[len(viewer)+1:] }
	parts, err := cache.Facts[part]{Cache: s.cache, Kind: partKind, Load: func(ctx context.Context, keys []id.ID) (map[id.ID]part, error) {
		seen, err := s.Store.Tallies(ctx, viewer, id.Each(keys, postOf))
		parts := make(map[id.ID]part, len(seen))
		for post, tally := range seen {
			parts[partID(viewer, post)] = part{tally.ViewerLiked, tally.ViewerReposted}
		}
		return parts, err
	}}.Get(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for i, key := range wanted {
		tally := tallies[postOf(key)]
		tally.ViewerLiked, tally.ViewerReposted = parts[i].liked, parts[i].reposted
		tallies[postOf(key)] = tally
	}
	return tallies, nil
}

// LatestReposts asks the store only about posts whose kept reposts are not all, and have no answer.
func (s store) LatestReposts(ctx context.Context, posts, accounts []id.ID, upTo string) (map[id.ID]page.Entry, error) {
	if !s.cache.Usable(ctx) {
		return s.Store.LatestReposts(ctx, posts, accounts, upTo)
	}
	counts, err := s.counts(ctx, posts)
	if err != nil {
		return nil, err
	}
	var reposted, viral []id.ID
	for i, post := range posts {
		if counts[i].RepostCount > 0 {
			reposted = append(reposted, post)
		}
	}
	latest := map[id.ID]page.Entry{}
	if len(reposted) == 0 {
		return latest, nil
	}
	lists, err := s.newest(repostsKind, repostDepth, func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		return s.Reactors(ctx, feed.Repost, queries)
	}).Get(ctx, reposted)
	if err != nil {
		return nil, err
	}
	among := id.Set(accounts)
	for i, reposts := range lists {
		if at := slices.IndexFunc(reposts, func(e page.Entry) bool { return among[e.ID] && (upTo == "" || e.Position <= upTo) }); at >= 0 {
			latest[reposted[i]] = reposts[at]
		} else if len(reposts) == repostDepth {
			viral = append(viral, reposted[i])
		}
	}
	if len(viral) == 0 {
		return latest, nil
	}
	older, err := s.Store.LatestReposts(ctx, viral, accounts, upTo)
	maps.Copy(latest, older)
	return latest, err
}

func (s store) React(ctx context.Context, r feed.Reaction, event events.Event) error {
	defer s.forget(ctx, reactionKeys(r))
	return s.Store.React(ctx, r, event)
}

func (s store) Withdraw(ctx context.Context, r feed.Reaction, event events.Event) (bool, error) {
	defer s.forget(ctx, reactionKeys(r))
	return s.Store.Withdraw(ctx, r, event)
}

func (s store) Recount(ctx context.Context, posts []id.ID) (int, error) {
	defer s.forget(ctx, cache.Keys(countsKind, posts...))
	return s.Store.Recount(ctx, posts)
}

package feed

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tidings/internal/id"
)

// starterLeads is how many posts a starter takes from each of its lists.
const starterLeads = 40

// starter stands in for a ranking that the reader lacks. Nothing is scored: it takes in turn from the
// newest of what they follow, the site's popular posts and the newest public ones. It is stored like
// a ranking, and so is paged like one.
func (s *Service) starter(ctx context.Context, v *view, asOf time.Time) (*Ranking, error) {
	followed, err := s.newest(ctx, append(v.followees(), v.channels...), starterLeads)
	if err != nil {
		return nil, err
	}
	popular, err := s.latestRanking(ctx, site)
	if err != nil {
		return nil, err
	}
	public, err := s.newest(ctx, []id.ID{publicChannel}, starterLeads)
	if err != nil {
		return nil, err
	}
	lists := [][]id.ID{followed, pickedPosts(popular.picks()), public}
	l := leads{open: id.Set(slices.Concat(lists[1:]...))}
	for i := range starterLeads {
		for _, list := range lists {
			if i < len(list) {
				l.posts = append(l.posts, list[i])
			}
		}
	}
	candidates, err := s.candidates(ctx, v, taste{}, l)
	if err != nil {
		return nil, err
	}
	picks := make([]Pick, len(candidates))
	for i, c := range candidates {
		picks[i] = c.Pick
	}
	// Requests that race mostly agree on this time, and then all take the one that was stored.
	starter := &Ranking{ReaderID: v.UserID, Made: asOf.Truncate(retryWindow), Starter: true, Picks: spaced(nil, picks)}
	if err := s.deps.Store.SaveRanking(ctx, starter, rankingsKept); err != nil {
		return nil, err
	}
	stored, err := s.deps.Store.Ranking(ctx, v.UserID, asOf)
	return cmp.Or(stored, starter), err
}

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
func (s *Service) starter(ctx context.Context, v *view, asOf time.Time) (*pass, error) {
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
	picks, err := s.unscored(ctx, v, leads{posts: inTurn(lists...), open: id.Set(slices.Concat(lists[1:]...))})
	if err != nil {
		return nil, err
	}
	return s.standIn(ctx, v, asOf, picks)
}

// topUp gives every other place in a pass to what the reader's followees have posted since it was ranked.
func (s *Service) topUp(ctx context.Context, v *view, p *pass) (*pass, error) {
	posts, err := s.newest(ctx, v.followees(), starterLeads)
	ranked := id.Set(pickedPosts(p.Picks))
	posts = slices.DeleteFunc(posts, func(post id.ID) bool { return ranked[post] || post.Time().Before(p.Made) })
	if err != nil || len(posts) == 0 {
		return p, err
	}
	later, err := s.unscored(ctx, v, leads{posts: posts})
	if err != nil {
		return nil, err
	}
	return s.standIn(ctx, v, p.asOf, inTurn(later, p.Picks))
}

func (s *Service) unscored(ctx context.Context, v *view, l leads) ([]Pick, error) {
	t, err := s.taste(ctx, v)
	if err != nil {
		return nil, err
	}
	candidates, err := s.candidates(ctx, v, t, l)
	picks := make([]Pick, len(candidates))
	for i, c := range candidates {
		picks[i] = c.Pick
	}
	return picks, err
}

// standIn stores the picks as a ranking, and opens it.
func (s *Service) standIn(ctx context.Context, v *view, asOf time.Time, picks []Pick) (*pass, error) {
	// Requests that race mostly agree on this time, and then all take the one that was stored.
	starter := &Ranking{ReaderID: v.UserID, Made: asOf.Truncate(retryWindow), Starter: true, Picks: spaced(nil, picks)}
	if err := s.deps.Store.SaveRanking(ctx, starter, rankingsKept); err != nil {
		return nil, err
	}
	stored, err := s.deps.Store.Ranking(ctx, v.UserID, asOf)
	if err != nil {
		return nil, err
	}
	return s.passOver(ctx, cmp.Or(stored, starter), asOf)
}

// inTurn takes the first of each list, then the second of each, and so on.
func inTurn[T any](lists ...[]T) (all []T) {
	for i, taken := 0, -1; taken < len(all); i++ {
		taken = len(all)
		for _, list := range lists {
			if i < len(list) {
				all = append(all, list[i])
			}
		}
	}
	return all
}

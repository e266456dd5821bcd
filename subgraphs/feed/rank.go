package feed

import (
	"context"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
)

const (
	// The site's popular posts are chosen again when they are popularRest old, from among themselves and the newest public ones.
	popularRest   = 5 * time.Minute
	popularLeads  = 1000
	popularLength = 100
)

// onRankingDue ranks for one reader, unless that has just been done or they have stopped reading.
func (s *Service) onRankingDue(ctx context.Context, _ events.Event, due events.RankingDue) error {
	if due.Renewal {
		if served, err := s.deps.Store.ServedTo(ctx, page.Query{Owner: due.UserID, Limit: 1}); len(served) == 0 {
			return err
		}
	}
	if absent, err := s.deps.Absentees.Among(ctx, due.UserID); len(absent) > 0 || err != nil {
		return err
	}
	if last, err := s.latestRanking(ctx, due.UserID); err != nil || s.fresh(last, rankingRest) {
		return err
	}
	v, err := s.view(ctx, auth.Viewer{UserID: due.UserID}, Name{})
	if err != nil {
		return err
	}
	picks, err := s.rank(ctx, v)
	if err != nil {
		return err
	}
	return s.deps.Store.SaveRanking(ctx, &Ranking{ReaderID: due.UserID, Made: s.deps.Now(), Picks: picks}, rankingsKept)
}

func (s *Service) latestRanking(ctx context.Context, reader id.ID) (*Ranking, error) {
	return s.deps.Store.Ranking(ctx, reader, s.deps.Now().Add(clockSlack))
}

// fresh reports whether a worker has made the ranking within some time.
func (s *Service) fresh(r *Ranking, within time.Duration) bool {
	return r != nil && !r.Starter && s.deps.Now().Sub(r.Made) < within
}

// rank puts what the reader has been served last, so that it takes no place from what they have not.
func (s *Service) rank(ctx context.Context, v *view) ([]Pick, error) {
	t, err := s.taste(ctx, v)
	if err != nil {
		return nil, err
	}
	popular, err := s.popular(ctx)
	if err != nil {
		return nil, err
	}
	l, err := s.leads(ctx, v, t, popular)
	if err != nil {
		return nil, err
	}
	candidates, err := s.candidates(ctx, v, t, l)
	if err != nil {
		return nil, err
	}
	served, err := s.deps.Store.Served(ctx, v.UserID, id.Each(candidates, func(c candidate) id.ID { return c.PostID }))
	var unseen, seen []candidate
	for _, c := range candidates {
		if _, was := served[c.PostID]; was {
			seen = append(seen, c)
		} else {
			unseen = append(unseen, c)
		}
	}
	return spaced(spaced(nil, byScore(unseen, s.deps.Score)), byScore(seen, s.deps.Score)), err
}

// popular returns the site's ranking, which all readers share. Whichever worker finds it stale makes the next.
func (s *Service) popular(ctx context.Context) ([]Pick, error) {
	last, err := s.latestRanking(ctx, site)
	if err != nil || s.fresh(last, popularRest) {
		return last.picks(), err
	}
	posts, err := s.newest(ctx, []id.ID{publicChannel}, popularLeads)
	if err != nil {
		return nil, err
	}
	posts = append(posts, pickedPosts(last.picks())...)
	anyone, err := s.view(ctx, auth.Viewer{}, PublicFeed())
	if err != nil {
		return nil, err
	}
	candidates, err := s.candidates(ctx, anyone, taste{}, leads{posts: posts, open: id.Set(posts)})
	if err != nil {
		return nil, err
	}
	picks := spaced(nil, byScore(slices.DeleteFunc(candidates, func(c candidate) bool { return c.Reason != Popular }), s.deps.Score))
	picks = picks[:min(len(picks), popularLength)]
	return picks, s.deps.Store.SaveRanking(ctx, &Ranking{ReaderID: site, Made: s.deps.Now(), Picks: picks}, 1)
}

func (r *Ranking) picks() []Pick {
	if r == nil {
		return nil
	}
	return r.Picks
}

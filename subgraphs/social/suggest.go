package social

import (
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/social/recommend"
)

// newcomers is how many of the followers that came after a ranking go ahead of it.
const newcomers = 3

// Reason is why an account is suggested.
type Reason string

// The reasons that Suggest gives. Of those that hold, it gives the first.
const (
	FollowsYou                Reason = "FOLLOWS_YOU"
	FollowedByPeopleYouFollow Reason = "FOLLOWED_BY_PEOPLE_YOU_FOLLOW"
	SimilarInterests          Reason = "SIMILAR_INTERESTS"
	Popular                   Reason = "POPULAR"
)

// Suggestion is an account that the viewer might follow.
type Suggestion struct {
	User   *Account
	Reason Reason
}

// Suggest returns up to limit accounts: those that a worker has ranked for the viewer, then the viewer's followers,
// then the most followed. A ranking may be hours old, so each account and its reason are checked now.
func (s *Service) Suggest(ctx context.Context, viewer auth.Viewer, limit int) ([]*Suggestion, error) {
	popular, err := s.deps.Store.MostFollowed(ctx, recommend.PopularAccounts)
	if err != nil {
		return nil, err
	}
	picks, err := s.ownPicks(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	for _, account := range popular {
		picks = append(picks, recommend.Pick{Account: account})
	}
	now, err := s.factsAbout(ctx, viewer.UserID, picks)
	if err != nil {
		return nil, err
	}
	now.popular = id.Set(popular)
	suggestions, offered := make([]*Suggestion, 0, limit), map[id.ID]bool{viewer.UserID: true}
	for _, pick := range picks {
		if reason := now.reason(pick); reason != "" && !offered[pick.Account] && len(suggestions) < limit {
			offered[pick.Account] = true
			suggestions = append(suggestions, &Suggestion{User: &Account{ID: pick.Account, Relation: now.relations[pick.Account]}, Reason: reason})
		}
	}
	return suggestions, nil
}

// ownPicks returns the user's ranking, with the user's followers around it.
func (s *Service) ownPicks(ctx context.Context, user id.ID) (picks []recommend.Pick, _ error) {
	if user == "" {
		return nil, nil
	}
	stored, err := s.deps.Store.Ranking(ctx, user)
	if err != nil {
		return nil, err
	}
	followers, err := s.FollowersOf(ctx, page.Query{Owner: user, Limit: page.MaxSize})
	made, ranked := decodeRanking(stored.Body)
	ahead := 0
	for _, follower := range followers {
		if picks = append(picks, recommend.Pick{Account: follower.ID}); follower.Position > made && ahead < newcomers {
			ahead++
		}
	}
	return slices.Insert(picks, ahead, ranked...), err
}

// facts is how things stand between a viewer and some picks.
type facts struct {
	relations          map[id.ID]relation.Relation
	dismissed, popular map[id.ID]bool
	follows            map[Edge]bool
}

func (s *Service) factsAbout(ctx context.Context, viewer id.ID, picks []recommend.Pick) (f facts, err error) {
	accounts := named(picks)
	if f.relations, err = s.Relations(ctx, viewer, accounts); err != nil || viewer == "" {
		return f, err
	}
	if f.dismissed, err = s.deps.Store.Dismissals(ctx, viewer, accounts); err != nil {
		return f, err
	}
	var edges []Edge
	for _, pick := range picks {
		if pick.Via != "" {
			edges = append(edges, Edge{From: pick.Via, To: pick.Account})
		}
	}
	f.follows, err = s.deps.Store.Follows(ctx, edges)
	return f, err
}

// reason returns none for a pick that is not to be offered.
func (f facts) reason(pick recommend.Pick) Reason {
	switch r, via := f.relations[pick.Account], f.relations[pick.Via]; {
	case r.Following || r.Requested || r.Muting || r.Severed() || f.dismissed[pick.Account]:
		return ""
	case r.FollowedBy:
		return FollowsYou
	case via.Following && !via.Absent && f.follows[Edge{From: pick.Via, To: pick.Account}]:
		return FollowedByPeopleYouFollow
	case pick.Similar && !r.Private:
		return SimilarInterests
	case f.popular[pick.Account]:
		return Popular
	default:
		return ""
	}
}

// named returns every account that the picks name.
func named(picks []recommend.Pick) []id.ID {
	accounts := make([]id.ID, 0, 2*len(picks))
	for _, pick := range picks {
		accounts = append(accounts, pick.Account, pick.Via)
	}
	return id.Unique(accounts)
}

package social

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// Suggestions look at this many of the latest edges in each list, so that their cost is bounded.
const (
	sampledFollowees = 50
	sampledEdges     = 200
)

// Reason is why an account is suggested.
type Reason string

// The reasons that Suggest gives.
const (
	FollowsYou                Reason = "FOLLOWS_YOU"
	FollowedByPeopleYouFollow Reason = "FOLLOWED_BY_PEOPLE_YOU_FOLLOW"
	Popular                   Reason = "POPULAR"
)

// Suggestion is an account that the viewer might follow.
type Suggestion struct {
	User   *Account
	Reason Reason
}

// Suggest returns up to limit accounts: those that follow the viewer, then those that most of the
// viewer's followees follow, then the most followed.
func (s *Service) Suggest(ctx context.Context, viewer auth.Viewer, limit int) ([]*Suggestion, error) {
	latest, err := s.FollowersOf(ctx, page.Query{Owner: viewer.UserID, Limit: sampledEdges})
	if err != nil {
		return nil, err
	}
	followers := page.IDs(latest)
	nearby, err := s.secondDegree(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	popular, err := s.deps.Store.MostFollowed(ctx, sampledEdges)
	if err != nil {
		return nil, err
	}
	strangers, err := s.accounts(ctx, viewer, id.Unique(slices.Concat(followers, nearby, popular)), func(r relation.Relation) bool {
		return !r.Following && !r.Requested && !r.Muting && !r.Severed()
	})
	if err != nil {
		return nil, err
	}
	delete(strangers, viewer.UserID)
	suggestions := make([]*Suggestion, 0, limit)
	offer := func(reason Reason, candidates []id.ID) {
		for _, candidate := range candidates {
			if account := strangers[candidate]; account != nil && len(suggestions) < limit {
				suggestions = append(suggestions, &Suggestion{User: account, Reason: reason})
				delete(strangers, candidate)
			}
		}
	}
	offer(FollowsYou, followers)
	offer(FollowedByPeopleYouFollow, nearby)
	offer(Popular, popular)
	return suggestions, nil
}

// secondDegree ranks the accounts that the user's followees follow, by how many of them do. It reads only
// lists that the user may see, since the user follows their owners.
func (s *Service) secondDegree(ctx context.Context, user id.ID) ([]id.ID, error) {
	own, err := s.deps.Store.Following(ctx, []page.Query{{Owner: user, Limit: maxFollowing}})
	if err != nil || len(own[0]) == 0 {
		return nil, err
	}
	sample := page.IDs(own[0][:min(len(own[0]), sampledFollowees)])
	profiles, err := s.deps.Profiles(ctx, sample)
	if err != nil {
		return nil, err
	}
	var queries []page.Query
	for _, followee := range sample {
		if !profiles[followee].Absent {
			queries = append(queries, page.Query{Owner: followee, Limit: sampledEdges})
		}
	}
	lists, err := s.deps.Store.Following(ctx, queries)
	if err != nil {
		return nil, err
	}
	votes := map[id.ID]int{}
	for _, entry := range slices.Concat(lists...) {
		votes[entry.ID]++
	}
	for _, followee := range own[0] {
		delete(votes, followee.ID)
	}
	ranked := slices.SortedFunc(maps.Keys(votes), func(a, b id.ID) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) })
	return ranked[:min(len(ranked), sampledEdges)], nil
}

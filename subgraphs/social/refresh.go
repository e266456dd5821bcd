package social

import (
	"context"
	"slices"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/social/recommend"
)

const (
	// rankBatch is how many accounts share each read of the stores.
	rankBatch = 100
	// rankedTags is how many of an account's latest followed hashtags count.
	rankedTags = 10
)

// refreshConsumer ranks for an account again when its side of the graph has changed.
func (s *Service) refreshConsumer() events.Consumer {
	return events.Consumer{Name: "social.refresh", Concurrency: 2, Handlers: []events.Handler{
		events.On(func(ctx context.Context, event events.Event, follow events.FollowChanged) error {
			return s.refresh(ctx, follow.FollowerID, event.Version)
		}),
		events.On(func(ctx context.Context, event events.Event, request events.FollowRequestChanged) error {
			return s.refresh(ctx, request.FollowerID, event.Version)
		}),
		events.On(func(ctx context.Context, event events.Event, block events.BlockChanged) error {
			return s.refresh(ctx, block.BlockerID, event.Version)
		}),
		events.On(func(ctx context.Context, event events.Event, dismissal events.DismissalChanged) error {
			return s.refresh(ctx, dismissal.UserID, event.Version)
		}),
		events.On(func(ctx context.Context, event events.Event, interests events.InterestsChanged) error {
			if interests.ListID != "" {
				return nil
			}
			return s.refresh(ctx, interests.UserID, event.Version)
		}),
	}}
}

// refresh does nothing if the stored ranking has seen the change. So the follows that wait in the queue share one ranking.
func (s *Service) refresh(ctx context.Context, account id.ID, version int64) error {
	if stored, err := s.deps.Store.Ranking(ctx, account); err != nil || stored.Version >= version {
		return err
	}
	ranker, err := s.newRanker(ctx)
	if err != nil {
		return err
	}
	return s.rank(ctx, ranker, []id.ID{account})
}

func (s *Service) newRanker(ctx context.Context) (*recommend.Ranker, error) {
	popular, err := s.deps.Store.MostFollowed(ctx, recommend.PopularAccounts)
	return recommend.New(rankerSource{s.deps.Store, s.deps.Topics, s.deps.Profiles}, popular), err
}

// rank replaces the accounts' rankings. It reads their versions before their edges, so none claims a change that it has not seen.
func (s *Service) rank(ctx context.Context, ranker *recommend.Ranker, accounts []id.ID) error {
	versions, err := s.deps.Store.Versions(ctx, accounts)
	if err != nil {
		return err
	}
	var drafts []draft
	for batch := range slices.Chunk(accounts, rankBatch) {
		made := s.deps.IDs.Key()
		subjects, err := s.subjects(ctx, batch)
		if err != nil {
			return err
		}
		picks, err := ranker.Rank(ctx, subjects)
		if err != nil {
			return err
		}
		for i, account := range batch {
			drafts = append(drafts, draft{Ranking{Account: account, Version: versions[account]}, made, picks[i]})
		}
	}
	return s.save(ctx, drafts)
}

func (s *Service) subjects(ctx context.Context, accounts []id.ID) ([]recommend.Subject, error) {
	followees, err := s.deps.Store.Followees(ctx, accounts, maxFollowing)
	if err != nil {
		return nil, err
	}
	followers, err := s.deps.Store.Followers(ctx, page.Queries(accounts, recommend.SubjectFollowers))
	if err != nil {
		return nil, err
	}
	wishes, err := s.deps.Store.Wishes(ctx, accounts, maxDismissals, s.deps.Now())
	if err != nil {
		return nil, err
	}
	topics, err := s.deps.Topics.Of(ctx, accounts)
	subjects := make([]recommend.Subject, len(accounts))
	for i, account := range accounts {
		tags := wishes[account].Tags
		subjects[i] = recommend.Subject{
			ID: account, Followees: followees[account], Followers: page.IDs(followers[i]), Unwanted: wishes[account].Unwanted,
			Topics: id.Unique(append(id.Each(tags[:min(len(tags), rankedTags)], relation.TagChannel), topics[account]...)),
		}
	}
	return subjects, err
}

// rankerSource implements recommend.Source.
type rankerSource struct {
	Store
	Topics
	profiles Profiles
}

func (r rankerSource) Profiles(ctx context.Context, accounts []id.ID) (map[id.ID]relation.Relation, error) {
	return r.profiles(ctx, accounts)
}

func (r rankerSource) FollowerCounts(ctx context.Context, accounts []id.ID) (map[id.ID]int, error) {
	counts, err := r.Counts(ctx, accounts)
	followers := make(map[id.ID]int, len(counts))
	for account, c := range counts {
		followers[account] = c.Followers
	}
	return followers, err
}

package social

import (
	"context"

	graph "tidings/graph/social"
	"tidings/internal/id"
	"tidings/loaders"
	"tidings/subgraphs/social"
)

type user struct{ *root }

func accountID(a *social.Account) id.ID { return a.ID }

func (u user) FollowerCount(ctx context.Context, a *social.Account) (*int, error) {
	counts, err := loaders.Load(ctx, a, "counts", accountID, u.service.Counts)
	return &counts.Followers, err
}

func (u user) FollowingCount(ctx context.Context, a *social.Account) (*int, error) {
	counts, err := loaders.Load(ctx, a, "counts", accountID, u.service.Counts)
	return &counts.Following, err
}

func (u user) Followers(ctx context.Context, a *social.Account, first *int, after *string) (*graph.UserConnection, error) {
	followers, err := loaders.List(ctx, a, accountID, "followers", first, after, u.service.Followers)
	return connection(followers), err
}

func (u user) Following(ctx context.Context, a *social.Account, first *int, after *string) (*graph.UserConnection, error) {
	following, err := loaders.List(ctx, a, accountID, "following", first, after, u.service.Following)
	return connection(following), err
}

func (u user) Friends(ctx context.Context, a *social.Account, first *int, after *string) (*graph.UserConnection, error) {
	friends, err := loaders.List(ctx, a, accountID, "friends", first, after, u.service.Friends)
	return connection(friends), err
}

func (u user) FriendsInCommon(ctx context.Context, a *social.Account, first *int, after *string) (*graph.UserConnection, error) {
	friends, err := loaders.List(ctx, a, accountID, "friendsInCommon", first, after, u.service.FriendsInCommon)
	return connection(friends), err
}

func (user) ViewerFollows(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.Following, nil
}

func (user) FollowsViewer(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.FollowedBy, nil
}

func (user) ViewerIsFriend(_ context.Context, a *social.Account) (*bool, error) {
	return new(a.Relation.Following && a.Relation.FollowedBy), nil
}

func (user) ViewerRequested(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.Requested, nil
}

func (user) RequestedViewer(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.RequestedBy, nil
}

func (user) ViewerBlocks(_ context.Context, a *social.Account) (*bool, error) {
	return &a.Relation.Blocking, nil
}

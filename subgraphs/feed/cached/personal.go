package cached

import (
	"context"
	"slices"

	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

func (s store) Detach(ctx context.Context, account id.ID, posts []id.ID) error {
	return s.posts.Erase(ctx, posts, func() error { return s.Store.Detach(ctx, account, posts) })
}

func (s store) ErasePosts(ctx context.Context, posts []id.ID) error {
	keys, err := s.keysOf(ctx, posts)
	if err != nil {
		return err
	}
	keys = append(keys, cache.Keys(countsKind, posts...)...)
	return s.posts.Erase(ctx, posts, func() error { return s.forgetting(ctx, s.Store.ErasePosts(ctx, posts), keys) })
}

func (s store) EraseReactions(ctx context.Context, reactions []feed.Given) error {
	var keys []cache.Key
	for _, given := range reactions {
		keys = append(keys, reactionKeys(given.Reaction)...)
	}
	return s.forgetting(ctx, s.Store.EraseReactions(ctx, reactions), keys)
}

func (s store) EraseChanges(ctx context.Context, posts []id.ID) error {
	return s.forgetting(ctx, s.Store.EraseChanges(ctx, posts), cache.Keys(logKind, tailID))
}

func (s store) EraseAccount(ctx context.Context, account id.ID) error {
	keys := slices.Concat(cache.Keys(logKind, tailID), cache.Keys(unpushedKind, account), cache.Keys(recentKind, account))
	return s.forgetting(ctx, s.Store.EraseAccount(ctx, account), keys)
}

package cached

import (
	"context"

	"tidings/internal/id"
)

func (s store) Detach(ctx context.Context, account id.ID, posts []id.ID) error {
	return s.posts.Erase(ctx, posts, func() error { return s.Store.Detach(ctx, account, posts) })
}

func (s store) ErasePosts(ctx context.Context, posts []id.ID) error {
	return s.posts.Erase(ctx, posts, func() error { return s.Store.ErasePosts(ctx, posts) })
}

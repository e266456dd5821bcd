// Package cached owns the caching of posts. Tallies depend on the viewer, and are not cached.
package cached

import (
	"context"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// Store returns the store with its posts cached.
func Store(inner feed.Store, c *cache.Cache) feed.Store {
	load := func(ctx context.Context, ids []id.ID) (map[id.ID]*feed.Post, error) {
		posts, err := inner.Posts(ctx, ids)
		found := make(map[id.ID]*feed.Post, len(posts))
		for _, post := range posts {
			found[post.ID] = post
		}
		return found, err
	}
	return store{inner, cache.Table[feed.Post]{Cache: c, Kind: id.Post, Format: 3, Load: load}}
}

type store struct {
	feed.Store
	posts cache.Table[feed.Post]
}

func (s store) CreatePost(ctx context.Context, post *feed.Post, key string, event events.Event) (id.ID, error) {
	stored, err := s.Store.CreatePost(ctx, post, key, event)
	if err == nil {
		s.posts.Created(ctx, stored)
	}
	return stored, err
}

func (s store) DeletePost(ctx context.Context, post id.ID, event events.Event) error {
	defer s.posts.Changed(ctx, post)
	return s.Store.DeletePost(ctx, post, event)
}

func (s store) EditPost(ctx context.Context, post id.ID, key string, revise feed.Revise) error {
	defer s.posts.Changed(ctx, post)
	return s.Store.EditPost(ctx, post, key, revise)
}

// SetTakenDown needs an inner store that is a feed.TakeDownStore.
func (s store) SetTakenDown(ctx context.Context, post id.ID, down bool, event events.Event) error {
	defer s.posts.Changed(ctx, post)
	return s.Store.(feed.TakeDownStore).SetTakenDown(ctx, post, down, event)
}

func (s store) Posts(ctx context.Context, ids []id.ID) ([]*feed.Post, error) {
	found, err := s.posts.Get(ctx, ids)
	if err != nil {
		return nil, err
	}
	posts := make([]*feed.Post, 0, len(found))
	for _, postID := range id.Unique(ids) {
		if post := found[postID]; post != nil {
			posts = append(posts, post)
		}
	}
	return posts, nil
}

// Consumer purges changed posts, in case their writer died before it could.
func Consumer(c *cache.Cache) events.Consumer {
	return events.Consumer{Name: "feed.cache", Concurrency: 8, Handlers: []events.Handler{
		events.On(func(ctx context.Context, event events.Event, post events.PostChanged) error {
			if event.Version == 1 {
				return nil // A new post has no older copy.
			}
			return c.Purge(ctx, id.Post, post.PostID)
		}),
		events.On(func(ctx context.Context, _ events.Event, post events.PostModerated) error {
			return c.Purge(ctx, id.Post, post.PostID)
		}),
	}}
}

// Package cached owns the caching of all that a home feed reads: posts, their counts, the newest activity and the log.
package cached

import (
	"context"

	"tidings/internal/cache"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// Store returns the store with those reads cached.
func Store(inner feed.Store, c *cache.Cache) feed.Store {
	load := func(ctx context.Context, ids []id.ID) (map[id.ID]*feed.Post, error) {
		posts, err := inner.Posts(ctx, ids)
		found := make(map[id.ID]*feed.Post, len(posts))
		for _, post := range posts {
			found[post.ID] = post
		}
		return found, err
	}
	return store{inner, c, cache.Table[feed.Post]{Cache: c, Kind: id.Post, Format: 3, Load: load}}
}

type store struct {
	feed.Store
	cache *cache.Cache
	posts cache.Table[feed.Post]
}

func (s store) CreatePost(ctx context.Context, post *feed.Post, key string, event events.Event) (id.ID, error) {
	defer s.forget(ctx, postKeys(post.Changed()))
	stored, err := s.Store.CreatePost(ctx, post, key, event)
	if err == nil {
		s.posts.Created(ctx, stored)
	}
	return stored, err
}

func (s store) DeletePost(ctx context.Context, post id.ID, event events.Event) error {
	keys, err := s.keysOf(ctx, []id.ID{post})
	if err != nil {
		return err
	}
	defer s.forget(ctx, keys)
	defer s.posts.Changed(ctx, post)
	return s.Store.DeletePost(ctx, post, event)
}

func (s store) EditPost(ctx context.Context, post id.ID, key string, revise feed.Revise) error {
	var channels []id.ID
	defer func() { s.forget(ctx, cache.Keys(recentKind, channels...)) }()
	defer s.posts.Changed(ctx, post)
	return s.Store.EditPost(ctx, post, key, func(before *feed.Post) (*feed.Post, events.Event, error) {
		after, event, err := revise(before)
		if after != nil {
			channels = append(before.Channels(), after.Channels()...)
		}
		return after, event, err
	})
}

// keysOf returns the keys of what changes when posts go.
func (s store) keysOf(ctx context.Context, ids []id.ID) (keys []cache.Key, _ error) {
	posts, err := s.Posts(ctx, ids)
	for _, post := range posts {
		keys = append(keys, postKeys(post.Changed())...)
	}
	return keys, err
}

// SetTakenDown needs an inner store that is a feed.TakeDownStore.
func (s store) SetTakenDown(ctx context.Context, post id.ID, down bool, event events.Event) error {
	defer s.posts.Changed(ctx, post)
	return s.Store.(feed.TakeDownStore).SetTakenDown(ctx, post, down, event)
}

func (s store) Posts(ctx context.Context, ids []id.ID) ([]*feed.Post, error) {
	shared, err := s.posts.Peek(ctx, id.Unique(ids))
	if err != nil {
		return nil, err
	}
	posts, own := make([]*feed.Post, 0, len(shared)), make([]feed.Post, len(shared))
	for i, post := range shared {
		if post != nil {
			own[i] = *post
			posts = append(posts, &own[i])
		}
	}
	return posts, nil
}

func (s store) Attachments(ctx context.Context, media []id.ID) (map[id.ID]id.ID, error) {
	return cache.NonZero(ctx, cache.Facts[id.ID]{Cache: s.cache, Kind: holderKind, Load: s.Store.Attachments}, media)
}

package feed

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/id"
	"tidings/internal/page"
)

const (
	relistBatch = 200

	// The site's own marker is the last post whose channels are known to be listed.
	channelsMarker = "channels"
	pastEveryPost  = "~"
	site           = id.ID("site")
)

// Relist adds whatever activity lacks of the stored posts and reposts, telling advance of its progress.
func (s *Service) Relist(ctx context.Context, advance func(int)) error {
	return s.relistAfter(ctx, "", func(posts []id.ID) error {
		advance(len(posts))
		return nil
	})
}

// backfill lists, once, the posts that were stored before there were channels.
func (s *Service) backfill(ctx context.Context) error {
	markers, err := s.deps.Store.Markers(ctx, site)
	if err != nil || markers[channelsMarker] == pastEveryPost {
		return err
	}
	err = s.relistAfter(ctx, id.ID(markers[channelsMarker]), func(posts []id.ID) error {
		return s.deps.Store.RaiseMarker(ctx, site, channelsMarker, string(posts[len(posts)-1]))
	})
	if err != nil {
		return err
	}
	return s.deps.Store.RaiseMarker(ctx, site, channelsMarker, pastEveryPost)
}

func (s *Service) relistAfter(ctx context.Context, after id.ID, done func([]id.ID) error) error {
	for {
		posts, err := s.deps.Store.Scan(ctx, after, relistBatch)
		if len(posts) == 0 {
			return err
		}
		if err := s.relist(ctx, posts); err != nil {
			return err
		}
		if err := done(posts); err != nil {
			return err
		}
		after = posts[len(posts)-1]
	}
}

// relist looks again after it has written, and takes back what was deleted or undone meanwhile.
func (s *Service) relist(ctx context.Context, posts []id.ID) error {
	written, err := s.places(ctx, posts)
	if err != nil {
		return err
	}
	if err := s.deps.Store.SetActivity(ctx, slices.Collect(maps.Keys(written)), true); err != nil {
		return err
	}
	standing, err := s.places(ctx, posts)
	if err != nil {
		return err
	}
	maps.DeleteFunc(written, func(place Place, _ bool) bool { return standing[place] })
	return s.deps.Store.SetActivity(ctx, slices.Collect(maps.Keys(written)), false)
}

// places returns all the entries that some posts and their reposts should have.
func (s *Service) places(ctx context.Context, ids []id.ID) (map[Place]bool, error) {
	posts, err := s.deps.Store.Posts(ctx, ids)
	if err != nil {
		return nil, err
	}
	places := map[Place]bool{}
	var queries []page.Query
	for _, post := range posts {
		if !post.Deleted {
			for _, source := range append(post.Channels(), post.AuthorID) {
				places[Place{source, page.Entry{Position: post.ID.Key(), ID: post.ID}}] = true
			}
			queries = append(queries, page.Query{Owner: post.ID, Limit: relistBatch})
		}
	}
	for len(queries) > 0 {
		lists, err := s.deps.Store.Reactors(ctx, Repost, queries)
		if err != nil {
			return nil, err
		}
		var unfinished []page.Query
		for i, query := range queries {
			for _, repost := range lists[i] {
				places[Place{repost.ID, page.Entry{Position: repost.Position, ID: query.Owner}}], query.After = true, repost.Position
			}
			if len(lists[i]) == query.Limit {
				unfinished = append(unfinished, query)
			}
		}
		queries = unfinished
	}
	return places, nil
}

package feed

import (
	"context"
	"maps"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// Posts returns the posts that the viewer may see, and their own that have been taken down.
func (s *Service) Posts(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Post, error) {
	all, err := s.judgeAll(ctx, viewer, ids)
	if err != nil {
		return nil, err
	}
	return s.present(ctx, viewer, all, withheld)
}

// present returns the posts that have at least a verdict, with their tallies.
func (s *Service) present(ctx context.Context, viewer auth.Viewer, all map[id.ID]judged, least verdict) (map[id.ID]*Post, error) {
	posts := make(map[id.ID]*Post, len(all))
	for postID, post := range all {
		if post.verdict >= least {
			posts[postID] = post.Post
		}
	}
	if err := s.count(ctx, viewer, slices.Collect(maps.Values(posts))); err != nil {
		return nil, err
	}
	return posts, nil
}

// count fills in the tallies of distinct posts.
func (s *Service) count(ctx context.Context, viewer auth.Viewer, posts []*Post) error {
	if len(posts) == 0 {
		return nil
	}
	ids := make([]id.ID, len(posts))
	for i, post := range posts {
		ids[i] = post.ID
	}
	tallies, err := s.deps.Store.Tallies(ctx, viewer.UserID, ids)
	for _, post := range posts {
		post.Tally = tallies[post.ID]
	}
	return err
}

func (s *Service) post(ctx context.Context, viewer auth.Viewer, postID id.ID) (*Post, error) {
	posts, err := s.Posts(ctx, viewer, []id.ID{postID})
	return posts[postID], err
}

// PostsBy returns a page of each account's posts.
func (s *Service) PostsBy(ctx context.Context, viewer auth.Viewer, authors []id.ID, request page.Request) (map[id.ID]page.Page[*Post], error) {
	return page.FillEach(ctx, authors, request, s.deps.Store.PostsBy, page.For(viewer, s.Posts))
}

// Accounts returns the accounts that may appear in the viewer's lists.
func (s *Service) Accounts(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Account, error) {
	listed, err := relation.Listable(s.deps.Graph, viewer.UserID)(ctx, ids)
	accounts := make(map[id.ID]*Account, len(listed))
	for account := range listed {
		accounts[account] = &Account{ID: account}
	}
	return accounts, err
}

// Read returns posts as they are stored, deleted ones too, for indexing. Nothing that it returns
// may reach a viewer without passing Visible.
func (s *Service) Read(ctx context.Context, ids []id.ID) ([]*Post, error) {
	return s.deps.Store.Posts(ctx, ids)
}

// Scan returns post IDs in ascending order, for rebuilding what derives from them.
func (s *Service) Scan(ctx context.Context, after id.ID, limit int) ([]id.ID, error) {
	return s.deps.Store.Scan(ctx, after, limit)
}

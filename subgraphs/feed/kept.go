package feed

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

func (s *Service) kept(kind ReactionKind) page.Source {
	return func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		return s.deps.Store.Kept(ctx, kind, queries)
	}
}

// Bookmarks returns a page of the viewer's bookmarks, latest first.
func (s *Service) Bookmarks(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Post], error) {
	if err := viewer.Require(); err != nil {
		return page.Page[*Post]{}, err
	}
	return page.Fill(ctx, viewer.UserID, request, s.kept(Bookmark), page.For(viewer, s.Posts))
}

// Bookmarked tells which of the posts the viewer has bookmarked.
func (s *Service) Bookmarked(ctx context.Context, viewer auth.Viewer, posts []id.ID) (map[id.ID]bool, error) {
	if !viewer.SignedIn() {
		return nil, nil
	}
	bookmarks := make([]Reaction, len(posts))
	for i, post := range posts {
		bookmarks[i] = Reaction{Kind: Bookmark, PostID: post, UserID: viewer.UserID}
	}
	return s.deps.Store.Giving(ctx, bookmarks)
}

// Pins returns the posts that each account has pinned and the viewer may see, latest pin first.
func (s *Service) Pins(ctx context.Context, viewer auth.Viewer, accounts []id.ID) (map[id.ID][]*Post, error) {
	pages, err := page.FillEach(ctx, accounts, page.Request{Size: maxPins}, s.kept(Pin), page.For(viewer, s.Posts))
	pins := make(map[id.ID][]*Post, len(pages))
	for account, p := range pages {
		pins[account] = p.Nodes()
	}
	return pins, err
}

// Pinned tells which of the posts their authors have pinned.
func (s *Service) Pinned(ctx context.Context, posts []*Post) (map[id.ID]bool, error) {
	pins := make([]Reaction, len(posts))
	for i, post := range posts {
		pins[i] = Reaction{Kind: Pin, PostID: post.ID, UserID: post.AuthorID}
	}
	return s.deps.Store.Giving(ctx, pins)
}

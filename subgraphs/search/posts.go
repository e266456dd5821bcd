package search

import (
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// Order is how the posts found are sorted.
type Order string

// The values of the SearchOrder enum.
const (
	Newest    Order = "NEWEST"
	Relevance Order = "RELEVANCE"
)

// List returns the list of the posts found in this order. Newest first, a position is a post's ID.
func (o Order) List() page.List {
	if o == Relevance {
		return "search-relevant"
	}
	return "search-posts"
}

// FindPosts returns a page of the posts that match the query and that the viewer may see.
func (s *Service) FindPosts(ctx context.Context, viewer auth.Viewer, typed string, order Order, request page.Request) (page.Page[id.ID], error) {
	w, err := parseWish(typed, s.deps.Now())
	if err != nil || w.empty() {
		return page.Page[id.ID]{}, err
	}
	query, possible, err := s.postQuery(ctx, viewer, w)
	if err != nil || !possible {
		return page.Page[id.ID]{}, err
	}
	return s.discreetly(typed, request, func(request page.Request) (page.Page[id.ID], error) {
		if order == Relevance {
			return s.byRelevance(ctx, viewer, query, w.wanted, request)
		}
		return s.byTime(ctx, viewer, query, request)
	})
}

// postQuery puts a wish in the index's terms. No post is possible if it asks only for authors who do not exist.
func (s *Service) postQuery(ctx context.Context, viewer auth.Viewer, w wish) (query PostQuery, possible bool, err error) {
	query = PostQuery{
		Phrases: w.wanted.phrases, Tags: slices.Concat(w.wanted.tags, w.wanted.filters), AnyTag: w.wanted.languages,
		NotPhrases: w.unwanted.phrases, NotTags: slices.Concat(w.unwanted.tags, w.unwanted.filters, w.unwanted.languages),
	}
	if !w.since.IsZero() {
		query.From = id.Earliest(id.Post, w.since)
	}
	if !w.before.IsZero() {
		query.Before = id.Earliest(id.Post, w.before)
	}
	if handles := slices.Concat(w.wanted.handles, w.unwanted.handles); len(handles) > 0 {
		holders, err := s.deps.Profiles.Resolve(ctx, handles)
		if err != nil {
			return query, false, err
		}
		holder := func(handle string) id.ID {
			if handle == "me" && viewer.SignedIn() {
				return viewer.UserID
			}
			return holders[handle]
		}
		query.Authors, query.NotAuthors = id.Each(w.wanted.handles, holder), id.Each(w.unwanted.handles, holder)
	}
	return query, len(w.wanted.handles) == 0 || len(query.Authors) > 0, nil
}

func (s *Service) byTime(ctx context.Context, viewer auth.Viewer, query PostQuery, request page.Request) (page.Page[id.ID], error) {
	source := func(ctx context.Context, wanted []page.Query) ([][]page.Entry, error) {
		if after := id.ID(wanted[0].After); after != "" && (query.Before == "" || after < query.Before) {
			query.Before = after
		}
		query.Limit = wanted[0].Limit
		posts, err := s.deps.Index.FindPosts(ctx, query)
		entries := make([]page.Entry, len(posts))
		for i, post := range posts {
			entries[i] = page.Entry{Position: string(post), ID: post}
		}
		return [][]page.Entry{entries}, err
	}
	return page.Fill(ctx, "", request, source, page.ByID(func(ctx context.Context, posts []id.ID) (map[id.ID]id.ID, error) {
		visible, err := s.deps.Posts.Visible(ctx, viewer, posts)
		shown := make(map[id.ID]id.ID, len(visible))
		for _, post := range posts {
			if visible[post] {
				shown[post] = post
			}
		}
		return shown, err
	}))
}

package search

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// PostList is the list of posts found, newest first. A position is a post's ID.
const PostList page.List = "search-posts"

// FindPosts returns a page of the posts that match the query and that the viewer may see.
func (s *Service) FindPosts(ctx context.Context, viewer auth.Viewer, typed string, request page.Request) (page.Page[id.ID], error) {
	if err := checkQuery(typed); err != nil {
		return page.Page[id.ID]{}, err
	}
	query := parsePostQuery(typed)
	if len(query.Phrases)+len(query.Tags) == 0 {
		return page.Page[id.ID]{}, nil
	}
	source := func(ctx context.Context, wanted []page.Query) ([][]page.Entry, error) {
		query.Before, query.Limit = id.ID(wanted[0].After), wanted[0].Limit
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

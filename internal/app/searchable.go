package app

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/search"
	"tidings/subgraphs/users"
)

// searchablePosts gives search its posts, in its own types.
type searchablePosts struct{ *feed.Service }

func (s searchablePosts) Read(ctx context.Context, ids []id.ID) ([]search.Post, error) {
	stored, err := s.Service.Read(ctx, ids)
	posts := make([]search.Post, len(stored))
	for i, p := range stored {
		posts[i] = search.Post{ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, Hashtags: p.Hashtags, Version: p.Version, Deleted: p.Deleted}
	}
	return posts, err
}

// searchableProfiles gives search the profiles that the public sees.
type searchableProfiles struct{ *users.Service }

func (s searchableProfiles) Read(ctx context.Context, ids []id.ID) ([]search.Profile, error) {
	accounts, err := s.Users(ctx, auth.Viewer{}, ids)
	profiles := make([]search.Profile, 0, len(accounts))
	for _, u := range accounts {
		profiles = append(profiles, search.Profile{ID: u.ID, Handle: u.Handle, DisplayName: u.DisplayName, Version: u.Version})
	}
	return profiles, err
}

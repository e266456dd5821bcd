package app

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/scalar"
	"tidings/internal/secrets"
	"tidings/internal/vault"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/media"
	"tidings/subgraphs/search"
	"tidings/subgraphs/users"
)

func (a *App) linkSearch(posts *feed.Service, graph search.Graph, accounts *users.Service, attachments search.Attachments) *search.Service {
	return search.New(search.Deps{
		Index: a.stores.search, Posts: searchablePosts{posts}, Profiles: searchableProfiles{accounts}, Graph: graph, Attachments: attachments,
		Cursors: vault.New([]secrets.DataKey{{Secret: a.secrets.Key(secrets.Cursors)}}, a.Now), TrendWindow: a.config.Search.TrendWindow, Now: a.Now,
	})
}

// searchablePosts gives search its posts, in its own types.
type searchablePosts struct{ *feed.Service }

func (s searchablePosts) Read(ctx context.Context, ids []id.ID) ([]search.Post, error) {
	stored, err := s.Service.Read(ctx, ids)
	return searchable(stored), err
}

func (s searchablePosts) LatestPublic(ctx context.Context, author id.ID, limit int) ([]search.Post, error) {
	pages, err := s.PostsBy(ctx, auth.Viewer{}, []id.ID{author}, page.Request{Size: limit})
	return searchable(pages[author].Nodes()), err
}

func searchable(stored []*feed.Post) []search.Post {
	posts := make([]search.Post, len(stored))
	for i, p := range stored {
		posts[i] = search.Post{
			ID: p.ID, AuthorID: p.AuthorID, Text: p.Text, Hashtags: p.Hashtags, MediaIDs: p.MediaIDs,
			Asides: append([]string{p.ContentWarning}, p.PollOptions()...), Language: p.Language, Version: p.Version, Deleted: p.Deleted,
			ReplyTo: search.Reference{PostID: p.ReplyTo.PostID, AuthorID: p.ReplyTo.AuthorID},
			Quote:   search.Reference{PostID: p.Quote.PostID, AuthorID: p.Quote.AuthorID},
		}
	}
	return posts
}

// searchableMedia gives search the media of posts.
type searchableMedia struct {
	*feed.Service
	uploads *media.Service
	ids     *id.Source
	notice  func(context.Context, events.Event) error
}

func (s searchableMedia) Indexed(ctx context.Context, author id.ID) error {
	return s.notice(ctx, events.New(s.ids, events.UserChanged{UserID: author}))
}

func (s searchableMedia) Media(ctx context.Context, ids []id.ID) (map[id.ID]search.Media, error) {
	stored, err := s.uploads.Read(ctx, ids)
	found := make(map[id.ID]search.Media, len(stored))
	for mediaID, m := range stored {
		if m.Status != media.Ready { // Its kind is a guess, and there is nothing to show.
			m.Content = media.Content{}
		}
		found[mediaID] = search.Media{
			AltText: scalar.OrZero(m.AltText), Kind: string(scalar.OrZero(m.Kind)), Colour: scalar.OrZero(m.Colour),
			Width: scalar.OrZero(m.Width), Height: scalar.OrZero(m.Height), DurationSeconds: scalar.OrZero(m.DurationSeconds),
			Version: m.Version,
		}
	}
	return found, err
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

package search_test

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/secrets"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/stacktest"
	"tidings/internal/vault"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/solr/solrtest"
	"tidings/subgraphs/search/sqlite"
)

// site is a search service on a real index, which under make test-cluster is Solr, with the other subgraphs played by maps.
type site struct {
	*search.Service
	t         *testing.T
	ids       *id.Source
	posts     owner[search.Post]
	profiles  owner[search.Profile]
	media     map[id.ID]search.Media
	index     search.Index
	hidden    map[id.ID]bool
	relations map[id.ID]relation.Relation
	interests relation.Interests
	now       time.Time
	viewer    auth.Viewer
	indexed   []id.ID
	outage    error
}

func newSite(t *testing.T) *site {
	s := &site{
		t: t, now: time.Date(2026, 3, 14, 12, 0, 0, 0, time.UTC), posts: owner[search.Post]{}, profiles: owner[search.Profile]{},
		hidden: map[id.ID]bool{}, relations: map[id.ID]relation.Relation{}, media: map[id.ID]search.Media{},
	}
	if s.ids = id.NewSource(s.clock); stacktest.Enabled() {
		s.index = solrtest.Open(t)
	} else {
		s.index = sqlitetest.Store(t, sqlite.Open)
	}
	s.serve(s.index)
	return s
}

func (s *site) clock() time.Time { return s.now }

func (s *site) serve(index search.Index) {
	feed := struct {
		owner[search.Post]
		*site
	}{s.posts, s}
	users := struct {
		owner[search.Profile]
		*site
	}{s.profiles, s}
	s.Service = search.New(search.Deps{
		Index: index, Posts: feed, Profiles: users, Graph: s, Attachments: s,
		Cursors: vault.New(secrets.New().DataKeys(), s.clock), TrendWindow: time.Hour, Now: s.clock,
	})
}

type owner[T any] map[id.ID]T

func (o owner[T]) Read(_ context.Context, ids []id.ID) (found []T, _ error) {
	for _, i := range ids {
		if value, ok := o[i]; ok {
			found = append(found, value)
		}
	}
	return found, nil
}

func (o owner[T]) Scan(_ context.Context, after id.ID, limit int) ([]id.ID, error) {
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(o)), func(i id.ID) bool { return i <= after })
	slices.Sort(ids)
	return ids[:min(len(ids), limit)], nil
}

func (s *site) Visible(_ context.Context, _ auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	visible := map[id.ID]bool{}
	for _, i := range ids {
		visible[i] = !s.hidden[i] && !s.relations[s.posts[i].AuthorID].Private
	}
	return visible, s.outage
}

func (s *site) Relations(context.Context, id.ID, []id.ID) (map[id.ID]relation.Relation, error) {
	return s.relations, s.outage
}

func (s *site) Interests(context.Context, id.ID) (relation.Interests, error) {
	return s.interests, s.outage
}

func (s *site) Resolve(_ context.Context, handles []string) (map[string]id.ID, error) {
	holders := map[string]id.ID{}
	for _, handle := range handles {
		if handle != "nobody" {
			holders[handle] = id.Of(id.User, handle)
		}
	}
	return holders, nil
}

func (s *site) LatestPublic(_ context.Context, author id.ID, _ int) ([]search.Post, error) {
	return slices.DeleteFunc(slices.Collect(maps.Values(s.posts)), func(p search.Post) bool { return p.AuthorID != author }), nil
}

func (s *site) deliver(payload events.Payload) {
	require.NoError(s.t, s.Consumers()[0].Handle(s.t.Context(), events.New(s.ids, payload)))
}

// publish indexes a post, which gets an ID unless it is a new version of one.
func (s *site) publish(author string, post search.Post) search.Post {
	post.ID, post.AuthorID, post.Version = cmp.Or(post.ID, s.ids.New(id.Post)), id.Of(id.User, author), post.Version+1
	s.posts[post.ID] = post
	s.deliver(events.PostChanged{PostID: post.ID})
	return post
}

func (s *site) newest(ctx context.Context, viewer auth.Viewer, query string, request page.Request) (page.Page[id.ID], error) {
	return s.FindPosts(ctx, viewer, query, search.Newest, request)
}

func (s *site) best(ctx context.Context, viewer auth.Viewer, query string, request page.Request) (page.Page[id.ID], error) {
	return s.FindPosts(ctx, viewer, query, search.Relevance, request)
}

// write makes a post without telling search of it.
func (s *site) write(text string, tags ...string) id.ID {
	post := search.Post{ID: s.ids.New(id.Post), AuthorID: "usr_author", Text: text, Hashtags: tags, Version: 1}
	s.posts[post.ID] = post
	return post.ID
}

func (s *site) post(text string, tags ...string) id.ID {
	post := s.write(text, tags...)
	s.deliver(events.PostChanged{PostID: post})
	return post
}

// name makes or renames the account whose ID is its handle.
func (s *site) name(handle id.ID, displayName string) {
	s.profiles[handle] = search.Profile{ID: handle, Handle: string(handle), DisplayName: displayName, Version: s.profiles[handle].Version + 1}
	s.deliver(events.UserChanged{UserID: handle})
}

type finder func(context.Context, auth.Viewer, string, page.Request) (page.Page[id.ID], error)

// all pages through the results of a query.
func (s *site) all(find finder, query string, size int) (ids []id.ID) {
	s.t.Helper()
	for after := (*string)(nil); ; {
		request := contract.Must(page.List("found").Request(&size, after))(s.t)
		found := contract.Must(find(s.t.Context(), s.viewer, query, request))(s.t)
		ids, after = append(ids, found.Nodes()...), found.Info.EndCursor
		if !found.Info.HasNextPage {
			return ids
		}
		require.Len(s.t, found.Items, size)
	}
}

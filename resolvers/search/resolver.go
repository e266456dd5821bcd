// Package search adapts the search subgraph's GraphQL to its service.
package search

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/search"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/text"
	"tidings/subgraphs/search"
)

// Schema returns the executable subgraph.
func Schema(service *search.Service) graphql.ExecutableSchema {
	return graph.NewExecutableSchema(graph.Config{Resolvers: &root{service: service}})
}

type root struct{ service *search.Service }

func (r *root) Query() graph.QueryResolver               { return query{r} }
func (r *root) Entity() graph.EntityResolver             { return entity{} }
func (r *root) Post() graph.PostResolver                 { return post{r} }
func (r *root) TrendingPost() graph.TrendingPostResolver { return trendingPost{} }

type query struct{ *root }

func (q query) SearchPosts(ctx context.Context, typed string, order search.Order, first *int, after *string) (*graph.PostConnection, error) {
	request, err := order.List().Request(first, after)
	if err != nil {
		return nil, err
	}
	found, err := q.service.FindPosts(ctx, auth.From(ctx), typed, order, request)
	if err != nil {
		return nil, err
	}
	return &graph.PostConnection{PageInfo: &found.Info, Edges: page.Edges(found, func(cursor string, post id.ID) *graph.PostEdge {
		return &graph.PostEdge{Cursor: cursor, Node: &graph.Post{ID: post}}
	})}, nil
}

func (q query) SearchUsers(ctx context.Context, typed string, first *int, after *string) (*graph.UserConnection, error) {
	request, err := search.ProfileList.Request(first, after)
	if err != nil {
		return nil, err
	}
	found, err := q.service.FindProfiles(ctx, auth.From(ctx), typed, request)
	if err != nil {
		return nil, err
	}
	return &graph.UserConnection{PageInfo: &found.Info, Edges: page.Edges(found, func(cursor string, user id.ID) *graph.UserEdge {
		return &graph.UserEdge{Cursor: cursor, Node: &graph.User{ID: user}}
	})}, nil
}

func (q query) SearchTags(ctx context.Context, typed string, first *int) ([]*search.Hashtag, error) {
	size, err := page.Size("first", first)
	if err != nil {
		return nil, err
	}
	return q.service.FindHashtags(ctx, typed, size)
}

func (q query) TrendingTags(ctx context.Context, first *int) ([]*search.Hashtag, error) {
	size, err := page.Size("first", first)
	if err != nil {
		return nil, err
	}
	return q.service.TrendingTags(ctx, auth.From(ctx), size)
}

func (q query) TrendingPosts(ctx context.Context, first *int) ([]*search.TrendingPost, error) {
	size, err := page.Size("first", first)
	if err != nil {
		return nil, err
	}
	return q.service.TrendingPosts(ctx, auth.From(ctx), size)
}

type entity struct{}

// FindPostByID reads nothing: all that this subgraph says of a post comes from the text that the gateway brings.
func (entity) FindPostByID(_ context.Context, postID id.ID) (*graph.Post, error) {
	return &graph.Post{ID: postID}, nil
}

type post struct{ *root }

func (p post) Highlights(_ context.Context, of *graph.Post, typed string, unit text.Unit) ([]*search.Span, error) {
	return p.service.Highlights(of.Text, typed, unit)
}

type trendingPost struct{}

func (trendingPost) Post(_ context.Context, trend *search.TrendingPost) (*graph.Post, error) {
	return &graph.Post{ID: trend.PostID}, nil
}

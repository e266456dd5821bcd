// Package search adapts the search subgraph's GraphQL to its service.
package search

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/search"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/search"
)

// Schema returns the executable subgraph.
func Schema(service *search.Service) graphql.ExecutableSchema {
	return graph.NewExecutableSchema(graph.Config{Resolvers: &root{service: service}})
}

type root struct{ service *search.Service }

func (r *root) Query() graph.QueryResolver { return query{r} }

type query struct{ *root }

func (q query) SearchPosts(ctx context.Context, typed string, first *int, after *string) (*graph.PostConnection, error) {
	request, err := search.PostList.Request(first, after)
	if err != nil {
		return nil, err
	}
	found, err := q.service.FindPosts(ctx, auth.From(ctx), typed, request)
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

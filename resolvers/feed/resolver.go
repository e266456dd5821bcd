// Package feed adapts the feed subgraph's GraphQL to its service.
package feed

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/feed"
	"tidings/internal/id"
	"tidings/loaders"
	"tidings/subgraphs/feed"
)

// Schema returns the executable subgraph.
func Schema(service *feed.Service) graphql.ExecutableSchema {
	return withReady(graph.NewExecutableSchema(graph.Config{Resolvers: &root{service}}), service)
}

type root struct{ service *feed.Service }

func (r *root) Query() graph.QueryResolver               { return query{r} }
func (r *root) Mutation() graph.MutationResolver         { return mutation{r} }
func (r *root) Subscription() graph.SubscriptionResolver { return subscription{r} }
func (r *root) Entity() graph.EntityResolver             { return entity{r} }
func (r *root) Post() graph.PostResolver                 { return post{r} }
func (r *root) User() graph.UserResolver                 { return user{r} }

type query struct{ *root }

func (q query) Post(ctx context.Context, postID id.ID) (*feed.Post, error) {
	return loaders.One(ctx, postID, loaders.AsViewer(q.service.Posts))
}

type entity struct{ *root }

func (e entity) FindManyPostByIDs(ctx context.Context, keys []*graph.PostByIDsInput) ([]*feed.Post, error) {
	return loaders.Entities(ctx, keys, func(k *graph.PostByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.service.Posts))
}

// FindManyUserByIDs needs no check: the only field is posts, and each of those is judged.
func (entity) FindManyUserByIDs(ctx context.Context, keys []*graph.UserByIDsInput) ([]*feed.Account, error) {
	accounts := make([]*feed.Account, len(keys))
	for i, key := range keys {
		accounts[i] = &feed.Account{ID: key.ID}
	}
	loaders.Together(ctx, accounts)
	return accounts, nil
}

type user struct{ *root }

func (u user) Posts(ctx context.Context, a *feed.Account, first *int, after *string) (*graph.PostConnection, error) {
	posts, err := loaders.List(ctx, a, func(a *feed.Account) id.ID { return a.ID }, "posts", first, after, u.service.PostsBy)
	return postConnection(posts), err
}

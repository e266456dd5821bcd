// Package social adapts the social subgraph's GraphQL to its service.
package social

import (
	"cmp"
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/social"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/loaders"
	"tidings/subgraphs/social"
)

// defaultSuggestions repeats the SDL's default, which does not apply to an explicit null.
const defaultSuggestions = 10

// Schema returns the executable subgraph.
func Schema(service *social.Service) graphql.ExecutableSchema {
	return withReady(graph.NewExecutableSchema(graph.Config{Resolvers: &root{service}}), service)
}

type root struct{ service *social.Service }

func (r *root) Query() graph.QueryResolver       { return query{r} }
func (r *root) Mutation() graph.MutationResolver { return mutation{r} }
func (r *root) Entity() graph.EntityResolver     { return entity{r} }
func (r *root) User() graph.UserResolver         { return user{r} }

type query struct{ *root }

func (q query) SuggestedUsers(ctx context.Context, first *int) ([]*social.Suggestion, error) {
	limit, err := page.Size("first", cmp.Or(first, new(defaultSuggestions)))
	if err != nil {
		return nil, err
	}
	suggestions, err := q.service.Suggest(ctx, auth.From(ctx), limit)
	accounts := make([]*social.Account, len(suggestions))
	for i, suggestion := range suggestions {
		accounts[i] = suggestion.User
	}
	loaders.Together(ctx, accounts)
	return suggestions, err
}

func (q query) BlockedUsers(ctx context.Context, first *int, after *string) (*graph.UserConnection, error) {
	return ownList(ctx, "blocked", first, after, q.service.Blocked)
}

func (q query) FollowRequests(ctx context.Context, first *int, after *string) (*graph.UserConnection, error) {
	return ownList(ctx, "requests", first, after, q.service.Requests)
}

func (q query) SentFollowRequests(ctx context.Context, first *int, after *string) (*graph.UserConnection, error) {
	return ownList(ctx, "sentRequests", first, after, q.service.SentRequests)
}

func ownList(
	ctx context.Context, list page.List, first *int, after *string,
	read func(context.Context, auth.Viewer, page.Request) (page.Page[*social.Account], error),
) (*graph.UserConnection, error) {
	request, err := list.Request(first, after)
	if err != nil {
		return nil, err
	}
	accounts, err := read(ctx, auth.From(ctx), request)
	loaders.Together(ctx, accounts.Nodes())
	return connection(accounts), err
}

func connection(p page.Page[*social.Account]) *graph.UserConnection {
	return &graph.UserConnection{PageInfo: &p.Info, Edges: page.Edges(p, func(cursor string, node *social.Account) *graph.UserEdge {
		return &graph.UserEdge{Cursor: cursor, Node: node}
	})}
}

type mutation struct{ *root }

func (m mutation) Follow(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Follow(ctx, auth.From(ctx), userID))
}

func (m mutation) Unfollow(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Unfollow(ctx, auth.From(ctx), userID))
}

func (m mutation) AcceptFollowRequest(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.AcceptRequest(ctx, auth.From(ctx), userID))
}

func (m mutation) RejectFollowRequest(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.RejectRequest(ctx, auth.From(ctx), userID))
}

func (m mutation) RemoveFollower(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.RemoveFollower(ctx, auth.From(ctx), userID))
}

func (m mutation) Block(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Block(ctx, auth.From(ctx), userID))
}

func (m mutation) Unblock(ctx context.Context, userID id.ID) (*graph.UserPayload, error) {
	return payload(m.service.Unblock(ctx, auth.From(ctx), userID))
}

func payload(account *social.Account, err error) (*graph.UserPayload, error) {
	return &graph.UserPayload{User: account}, err
}

type entity struct{ *root }

func (e entity) FindManyUserByIDs(ctx context.Context, keys []*graph.UserByIDsInput) ([]*social.Account, error) {
	return loaders.Entities(ctx, keys, func(k *graph.UserByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.service.Accounts))
}

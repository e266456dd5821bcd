// Package users adapts the users subgraph's GraphQL to its service.
package users

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/users"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/text"
	"tidings/loaders"
	"tidings/subgraphs/users"
)

// Visible tells which of some objects of another subgraph the viewer may see.
type Visible func(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error)

// Nodes is what Query.node asks of the subgraphs that own the other kinds of Node.
type Nodes struct {
	Posts, Media, Notifications Visible
}

// Schema returns the executable subgraph.
func Schema(service *users.Service, nodes Nodes) graphql.ExecutableSchema {
	return graph.NewExecutableSchema(graph.Config{Resolvers: &root{service: service, nodes: nodes}})
}

type root struct {
	service *users.Service
	nodes   Nodes
}

func (r *root) Query() graph.QueryResolver       { return query{r} }
func (r *root) Mutation() graph.MutationResolver { return mutation{r} }
func (r *root) Entity() graph.EntityResolver     { return entity{r} }
func (r *root) User() graph.UserResolver         { return user{} }

type query struct{ *root }

func (q query) Me(ctx context.Context) (*users.User, error) {
	return loaders.One(ctx, auth.From(ctx).UserID, loaders.AsViewer(q.service.Users))
}

func (q query) User(ctx context.Context, handle string) (*users.User, error) {
	ids, err := q.service.Resolve(ctx, []string{handle})
	if err != nil {
		return nil, err
	}
	return loaders.One(ctx, ids[text.HandleKey(handle)], loaders.AsViewer(q.service.Users))
}

func (q query) Node(ctx context.Context, nodeID id.ID) (users.Node, error) {
	switch nodeID.Kind() {
	case id.User:
		found, err := loaders.One(ctx, nodeID, loaders.AsViewer(q.service.Users))
		if found == nil {
			return nil, err
		}
		return found, nil
	case id.Post:
		return reference(ctx, q.nodes.Posts, nodeID, &graph.Post{ID: nodeID})
	case id.Media:
		return reference(ctx, q.nodes.Media, nodeID, &graph.Media{ID: nodeID})
	case id.Notification:
		return reference(ctx, q.nodes.Notifications, nodeID, &graph.Notification{ID: nodeID})
	default:
		return nil, nil
	}
}

// reference asks the owner first, since a selection of only the id would never reach it.
func reference(ctx context.Context, visible Visible, nodeID id.ID, node users.Node) (users.Node, error) {
	if shown, err := loaders.One(ctx, nodeID, loaders.AsViewer(visible)); !shown {
		return nil, err
	}
	return node, nil
}

type entity struct{ *root }

func (e entity) FindManyUserByIDs(ctx context.Context, keys []*graph.UserByIDsInput) ([]*users.User, error) {
	return loaders.Entities(ctx, keys, func(k *graph.UserByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.service.Users))
}

type user struct{}

func (user) Avatar(_ context.Context, u *users.User) (*graph.Media, error) {
	if u.AvatarID == "" {
		return nil, nil
	}
	return &graph.Media{ID: u.AvatarID}, nil
}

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
	"tidings/subgraphs/users/moderation"
	"tidings/subgraphs/users/personal"
)

// Visible tells which of some objects of another subgraph the viewer may see.
type Visible func(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]bool, error)

// Nodes is what Query.node asks of the subgraphs that own the other kinds of Node.
type Nodes struct {
	Posts, Media, Notifications Visible
}

// Services are what the resolvers call.
type Services struct {
	Users      *users.Service
	Moderation *moderation.Service
	Personal   *personal.Service
	Nodes      Nodes
}

// Schema returns the executable subgraph.
func Schema(services Services) graphql.ExecutableSchema {
	return withReady(graph.NewExecutableSchema(graph.Config{Resolvers: &root{services}}), services.Users)
}

type root struct{ Services }

func (r *root) Query() graph.QueryResolver       { return query{r} }
func (r *root) Mutation() graph.MutationResolver { return mutation{r} }
func (r *root) Entity() graph.EntityResolver     { return entity{r} }
func (r *root) User() graph.UserResolver         { return user{r} }

type query struct{ *root }

func (q query) Me(ctx context.Context) (*users.User, error) {
	return loaders.One(ctx, auth.From(ctx).UserID, loaders.AsViewer(q.Users.Users))
}

func (q query) User(ctx context.Context, handle string) (*users.User, error) {
	ids, err := q.Users.Resolve(ctx, []string{handle})
	if err != nil {
		return nil, err
	}
	return loaders.One(ctx, ids[text.HandleKey(handle)], loaders.AsViewer(q.Users.Users))
}

func (q query) Node(ctx context.Context, nodeID id.ID) (users.Node, error) {
	switch nodeID.Kind() {
	case id.User:
		found, err := loaders.One(ctx, nodeID, loaders.AsViewer(q.Users.Users))
		if found == nil {
			return nil, err
		}
		return found, nil
	case id.Post:
		return reference(ctx, q.Nodes.Posts, nodeID, &graph.Post{ID: nodeID})
	case id.Media:
		return reference(ctx, q.Nodes.Media, nodeID, &graph.Media{ID: nodeID})
	case id.Notification:
		return reference(ctx, q.Nodes.Notifications, nodeID, &graph.Notification{ID: nodeID})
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
	return loaders.Entities(ctx, keys, func(k *graph.UserByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.Users.Users))
}

type user struct{ *root }

func (user) Avatar(_ context.Context, u *users.User) (*graph.Media, error) {
	if u.AvatarID == "" {
		return nil, nil
	}
	return &graph.Media{ID: u.AvatarID}, nil
}

// Package notifications adapts the notifications subgraph's GraphQL to its service.
package notifications

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/notifications"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/loaders"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/push"
)

const defaultActors = 3

// Schema returns the executable subgraph.
func Schema(service *notifications.Service, push *push.Service) graphql.ExecutableSchema {
	return graph.NewExecutableSchema(graph.Config{Resolvers: &root{service: service, push: push}})
}

type root struct {
	service *notifications.Service
	push    *push.Service
}

func (r *root) Query() graph.QueryResolver               { return query{r} }
func (r *root) Mutation() graph.MutationResolver         { return mutation{r} }
func (r *root) Entity() graph.EntityResolver             { return entity{r} }
func (r *root) Notification() graph.NotificationResolver { return notification{} }

func (r *root) NotificationConnection() graph.NotificationConnectionResolver {
	return unread[graph.NotificationConnection]{r}
}

func (r *root) NotificationsReadPayload() graph.NotificationsReadPayloadResolver {
	return unread[graph.NotificationsReadPayload]{r}
}

type query struct{ *root }

func (q query) Notifications(ctx context.Context, first *int, after *string) (*graph.NotificationConnection, error) {
	request, err := notifications.InboxList.Request(first, after)
	if err != nil {
		return nil, err
	}
	liveCursor, err := q.service.LiveCursor(ctx, auth.From(ctx))
	if err != nil {
		return nil, err
	}
	inbox, err := q.service.Inbox(ctx, auth.From(ctx), request)
	if err != nil {
		return nil, err
	}
	edges := page.Edges(inbox, func(cursor string, n *notifications.Notification) *graph.NotificationEdge {
		return &graph.NotificationEdge{Cursor: cursor, Node: n}
	})
	return &graph.NotificationConnection{Edges: edges, PageInfo: &inbox.Info, LiveCursor: liveCursor}, nil
}

type mutation struct{ *root }

func (m mutation) MarkNotificationsRead(ctx context.Context, upTo *string) (*graph.NotificationsReadPayload, error) {
	position, err := notifications.InboxList.Position("upTo", upTo)
	if err != nil {
		return nil, err
	}
	if err := m.service.MarkRead(ctx, auth.From(ctx), position); err != nil {
		return nil, err
	}
	return &graph.NotificationsReadPayload{}, m.push.AcknowledgeRead(ctx, auth.From(ctx))
}

type entity struct{ *root }

func (e entity) FindManyNotificationByIDs(ctx context.Context, keys []*graph.NotificationByIDsInput) ([]*notifications.Notification, error) {
	return loaders.Entities(ctx, keys, func(k *graph.NotificationByIDsInput) id.ID { return k.ID }, loaders.AsViewer(e.service.Notifications))
}

// unread resolves the unreadCount of a P, so that it is counted only when it is selected.
type unread[P any] struct{ *root }

func (u unread[P]) UnreadCount(ctx context.Context, _ *P) (int, error) {
	return u.service.UnreadCount(ctx, auth.From(ctx))
}

type notification struct{}

func (notification) Actors(_ context.Context, n *notifications.Notification, first *int) ([]*graph.User, error) {
	if first == nil {
		first = new(defaultActors)
	}
	size, err := page.Size("first", first)
	if err != nil {
		return nil, err
	}
	actors := make([]*graph.User, min(size, len(n.ActorIDs)))
	for i := range actors {
		actors[i] = &graph.User{ID: n.ActorIDs[i]}
	}
	return actors, nil
}

func (notification) Post(_ context.Context, n *notifications.Notification) (*graph.Post, error) {
	if n.PostID == "" {
		return nil, nil
	}
	return &graph.Post{ID: n.PostID}, nil
}

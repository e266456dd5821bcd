package notifications_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"testing"
	"time"

	"github.com/99designs/gqlgen/client"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/bus"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/subgraph"
	resolvers "tidings/resolvers/notifications"
	"tidings/subgraphs/notifications"
	"tidings/subgraphs/notifications/delivery"
	deliverysqlite "tidings/subgraphs/notifications/delivery/sqlite"
	"tidings/subgraphs/notifications/push"
	"tidings/subgraphs/notifications/sqlite"
)

// public plays the other subgraphs of a site where nothing is hidden.
type public struct{}

func (public) Visible(_ context.Context, _ auth.Viewer, ids []id.ID) (map[id.ID]bool, error) {
	return id.Set(ids), nil
}

func (public) Relations(context.Context, id.ID, []id.ID) (map[id.ID]relation.Relation, error) {
	return nil, nil
}

func TestReadingAndMarkingAnInbox(t *testing.T) {
	ids := id.NewSource(time.Now)
	service := notifications.New(notifications.Deps{
		Store: sqlitetest.Store(t, sqlite.Open), Posts: public{}, Relations: public{}, Bus: bus.NewLocal(), IDs: ids, Now: time.Now,
	})
	for _, payload := range []events.Payload{
		events.FollowChanged{FollowerID: "a", FolloweeID: "author", Active: true},
		events.LikeChanged{PostID: "p", AuthorID: "author", UserID: "a", Active: true},
		events.LikeChanged{PostID: "p", AuthorID: "author", UserID: "b", Active: true},
	} {
		require.NoError(t, service.Consumers()[0].Handle(t.Context(), events.New(ids, payload).At(1)))
	}
	deliveries := delivery.New(delivery.Deps{Store: sqlitetest.Store(t, deliverysqlite.Open)})
	api := client.New(subgraph.New(resolvers.Schema(service, push.New(push.Deps{Deliveries: deliveries})), slog.New(slog.DiscardHandler)))
	author := func(r *client.Request) {
		r.HTTP = r.HTTP.WithContext(auth.With(t.Context(), auth.Viewer{UserID: "author"}))
	}
	ask := func(query string, options ...client.Option) string {
		response := contract.Must(api.RawPost(query, append(options, author)...))(t)
		require.Empty(t, string(response.Errors))
		return string(contract.Must(json.Marshal(response.Data))(t))
	}

	assert.JSONEq(t, `{"notifications": {"unreadCount": 2, "edges": [
		{"node": {"kind": "LIKE", "actorCount": 2, "actors": [{"id": "b"}], "post": {"id": "p"}}},
		{"node": {"kind": "FOLLOW", "actorCount": 1, "actors": [{"id": "a"}], "post": null}}]}}`,
		ask(`{ notifications { unreadCount edges { node { kind actorCount actors(first: 1) { id } post { id } } } } }`))

	var inbox struct {
		Notifications struct {
			Edges []struct {
				Cursor string
				Node   struct{ ID string }
			}
		}
	}
	api.MustPost(`{ notifications { edges { cursor node { id } } } }`, &inbox, author)
	follow := inbox.Notifications.Edges[1]
	assert.JSONEq(t, `{"markNotificationsRead": {"unreadCount": 1}}`,
		ask(`mutation ($c: String) { markNotificationsRead(upTo: $c) { unreadCount } }`, client.Var("c", follow.Cursor)))
	assert.JSONEq(t, `{"_entities": [null, {"read": true}]}`,
		ask(`query ($r: [_Any!]!) { _entities(representations: $r) { ... on Notification { read } } }`, client.Var("r", []map[string]string{
			{"__typename": "Notification", "id": "ntf_none"}, {"__typename": "Notification", "id": follow.Node.ID},
		})))

	require.ErrorContains(t, api.Post(`mutation { markNotificationsRead(upTo: "x") { unreadCount } }`, new(any), author), "BAD_USER_INPUT")
	require.ErrorContains(t, api.Post(`{ notifications { unreadCount } }`, new(any)), "UNAUTHENTICATED")
}

package storetest

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/social"
)

func (g graph) request(t *testing.T, from, to id.ID) {
	require.NoError(t, g.Request(t.Context(), g.edge(from, to), g.event()))
}

func (g graph) acceptance(from, to id.ID) social.Acceptance {
	return social.Acceptance{Edge: g.edge(from, to), Event: g.event()}
}

func members(t *testing.T, source page.Source, owner id.ID) []id.ID {
	return page.IDs(contract.Must(source(t.Context(), []page.Query{{Owner: owner, Limit: 10}}))(t)[0])
}

func eventIDs(all []events.Event) []id.ID {
	return id.Each(all, func(e events.Event) id.ID { return e.ID })
}

func requestsAnswered(t *testing.T, g graph) {
	ctx := t.Context()
	for _, from := range []id.ID{"a", "b", "c", "a"} {
		g.request(t, from, "z")
	}
	g.follow(t, "a", "y")
	asked := eventstest.Drain(t, g)
	require.Len(t, asked, 4)
	assert.Equal(t, []id.ID{"c", "b", "a"}, members(t, g.Requests, "z"))
	assert.Equal(t, []id.ID{"z"}, members(t, g.SentRequests, "a"))
	assert.Equal(t, relation.Relation{Requested: true}, g.relation(t, "a", "z"))
	assert.Equal(t, relation.Relation{RequestedBy: true}, g.relation(t, "z", "a"))
	assert.Equal(t, 2, contract.Must(g.Outgoing(ctx, "a"))(t))
	assert.Zero(t, contract.Must(g.Outgoing(ctx, "nobody"))(t))
	assert.Zero(t, g.counts(t, "z"))

	dropped, accepted := g.event(), g.acceptance("a", "z")
	require.NoError(t, g.DropRequest(ctx, g.edge("b", "z"), dropped))
	require.NoError(t, g.DropRequest(ctx, g.edge("b", "z"), g.event()))
	require.NoError(t, g.Accept(ctx, []social.Acceptance{accepted, g.acceptance("b", "z"), g.acceptance("a", "z")}))
	g.request(t, "a", "z")

	answered := eventstest.Drain(t, g)
	require.Equal(t, []id.ID{dropped.ID, accepted.Event.ID}, eventIDs(answered))
	assert.Greater(t, answered[0].Version, asked[1].Version)
	assert.Greater(t, answered[1].Version, asked[3].Version)
	assert.Equal(t, []id.ID{"c"}, members(t, g.Requests, "z"))
	assert.Equal(t, relation.Relation{Following: true}, g.relation(t, "a", "z"))
	assert.Equal(t, social.Counts{Followers: 1}, g.counts(t, "z"))
	assert.Equal(t, 2, contract.Must(g.Outgoing(ctx, "a"))(t))
}

func requestsOvertaken(t *testing.T, g graph) {
	ctx := t.Context()
	for _, from := range []id.ID{"a", "b", "c"} {
		g.request(t, from, "z")
		g.request(t, "z", from)
	}

	g.follow(t, "a", "z")
	contract.Must(g.Import(ctx, []social.Edge{g.edge("b", "z")}))(t)
	require.NoError(t, g.Block(ctx, g.edge("c", "z"), g.blockEvents()))

	assert.Equal(t, relation.Relation{Following: true, RequestedBy: true}, g.relation(t, "a", "z"))
	assert.Equal(t, relation.Relation{Following: true, RequestedBy: true}, g.relation(t, "b", "z"))
	assert.Equal(t, relation.Relation{Blocking: true}, g.relation(t, "c", "z"))
	require.ErrorIs(t, g.Request(ctx, g.edge("c", "z"), g.event()), social.ErrBlocked)
	require.ErrorIs(t, g.Request(ctx, g.edge("z", "c"), g.event()), social.ErrBlocked)
}

package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// RunTimelines checks the contract of feed.Timelines. open returns ones that hold length entries
// each, until they go unread for idle.
func RunTimelines(t *testing.T, open func(t *testing.T, length int, idle time.Duration) feed.Timelines) {
	contract.Run(t, func(t *testing.T) feed.Timelines { return open(t, 3, time.Hour) }, contract.Checks[feed.Timelines]{
		"a push during a build is kept":           pushDuringBuild,
		"a push makes no timeline":                pushToNobody,
		"only the latest build finishes":          supersededBuild,
		"a full timeline keeps its newest window": fullTimeline,
	})
	t.Run("pushes do not keep an unread timeline alive", func(t *testing.T) {
		t.Parallel()
		const idle = time.Second
		timelines := open(t, 3, idle)
		build(t, timelines, feed.Window{})
		for until := time.Now().Add(2 * idle); time.Now().Before(until); time.Sleep(idle / 10) {
			push(t, timelines, "1")
		}
		assert.Nil(t, top(t, timelines))
	})
}

func entries(positions string) (list []page.Entry) {
	for _, position := range positions {
		list = append(list, page.Entry{Position: string(position), ID: id.Of(id.Post, string(position))})
	}
	return list
}

func build(t *testing.T, timelines feed.Timelines, contents feed.Window) {
	require.NoError(t, timelines.Begin(t.Context(), "reader", "build"))
	require.NoError(t, timelines.Finish(t.Context(), "reader", "build", contents))
}

func push(t *testing.T, timelines feed.Timelines, positions string) {
	for _, entry := range entries(positions) {
		require.NoError(t, timelines.Push(t.Context(), []id.ID{"absent", "reader"}, entry))
	}
}

func top(t *testing.T, timelines feed.Timelines) *feed.Window {
	return contract.Must(timelines.Read(t.Context(), "reader", "", 10))(t)
}

func pushDuringBuild(t *testing.T, timelines feed.Timelines) {
	require.NoError(t, timelines.Begin(t.Context(), "reader", "build"))
	push(t, timelines, "32")
	assert.Nil(t, top(t, timelines))

	require.NoError(t, timelines.Finish(t.Context(), "reader", "build", feed.Window{Entries: entries("21"), Version: 7}))

	assert.Equal(t, &feed.Window{Entries: entries("321"), Version: 7}, top(t, timelines))
	assert.Equal(t, entries("2"), contract.Must(timelines.Read(t.Context(), "reader", "3", 1))(t).Entries)
}

func pushToNobody(t *testing.T, timelines feed.Timelines) {
	push(t, timelines, "1")
	require.NoError(t, timelines.Finish(t.Context(), "reader", "never begun", feed.Window{}))
	assert.Nil(t, top(t, timelines))

	build(t, timelines, feed.Window{})
	require.NotNil(t, top(t, timelines), "an empty feed is cached too")
	assert.Empty(t, top(t, timelines).Entries)
}

func supersededBuild(t *testing.T, timelines feed.Timelines) {
	ctx := t.Context()
	build(t, timelines, feed.Window{Entries: entries("987"), Truncated: true})
	require.NoError(t, timelines.Begin(ctx, "reader", "first"))
	require.NoError(t, timelines.Begin(ctx, "reader", "second"))

	require.NoError(t, timelines.Finish(ctx, "reader", "first", feed.Window{Entries: entries("1"), Version: 1}))
	assert.Nil(t, top(t, timelines))
	require.NoError(t, timelines.Finish(ctx, "reader", "second", feed.Window{Entries: entries("2"), Version: 2}))
	assert.Equal(t, &feed.Window{Entries: entries("2"), Version: 2}, top(t, timelines))
}

func fullTimeline(t *testing.T, timelines feed.Timelines) {
	build(t, timelines, feed.Window{Entries: entries("42")})
	push(t, timelines, "66")
	assert.Equal(t, &feed.Window{Entries: entries("642")}, top(t, timelines))

	push(t, timelines, "51")
	assert.Equal(t, &feed.Window{Entries: entries("654"), Truncated: true}, top(t, timelines))

	build(t, timelines, feed.Window{Entries: entries("987"), Truncated: true})
	assert.True(t, top(t, timelines).Truncated)
}

// Package storetest owns the contract that every back end of the media subgraph passes.
package storetest

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/device"
	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/media"
)

// Store is a media.Store with its outbox.
type Store interface {
	media.Store
	events.Outbox
}

// Run checks the contract of media.Store.
func Run(t *testing.T, open func(*testing.T) Store) {
	contract.Run(t, open, contract.Checks[Store]{
		"media is found by id":                   found,
		"processing finishes once":               finished,
		"a description is set, kept and cleared": described,
		"a key makes one, until that is deleted": keyed,
		"deleted media stays deleted":            deleted,
	})
}

func changed(m media.Media) events.Event {
	return events.New(id.NewSource(time.Now), events.MediaChanged{MediaID: m.ID})
}

// create adds media, and empties the outbox.
func create(t *testing.T, store Store) media.Media {
	ids := id.NewSource(time.Now)
	m := media.Media{ID: ids.New(id.Media), OwnerID: ids.New(id.User), Content: media.Content{Status: media.Processing}}
	event := events.New(ids, events.MediaUploaded{MediaID: m.ID})
	require.NoError(t, store.Create(t.Context(), m, "", event))
	require.Equal(t, []events.Event{event.At(1)}, eventstest.Drain(t, store))
	return m
}

func load(t *testing.T, store Store, m media.Media) *media.Media {
	return contract.Must(store.Media(t.Context(), []id.ID{m.ID}))(t)[m.ID]
}

func found(t *testing.T, store Store) {
	m, other := create(t, store), create(t, store)
	all := contract.Must(store.Media(t.Context(), []id.ID{m.ID, "med_none", other.ID}))(t)
	require.Len(t, all, 2)
	got := all[m.ID]
	assert.Empty(t, got.Files)
	got.Files, m.Version = nil, 1
	assert.Equal(t, &m, got)
	assert.Empty(t, contract.Must(store.Media(t.Context(), nil))(t))
}

func finished(t *testing.T, store Store) {
	m := create(t, store)
	content := media.Content{
		Status: media.Ready, Failure: new("why"), Kind: new(media.Photo), Width: new(40), Height: new(30), DurationSeconds: new(1.5),
		BlurHash: new("hash"), Colour: new("#102030"),
		Files: []media.File{
			{Name: "20.png", Format: device.PNG, Width: 20, Height: 15, ByteSize: 99, Alpha: true},
			{Name: "40.jpeg", Format: device.JPEG, Width: 40, Height: 30, ByteSize: 88, Later: true},
			{Name: "a.m4s", Format: device.H264, Bitrate: 7, Part: true},
		},
	}
	for _, percent := range []int{40, 20} {
		require.NoError(t, store.SetPercent(t.Context(), m.ID, percent))
		assert.Equal(t, 40, load(t, store, m).Percent)
	}
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			exists, err := store.Finish(t.Context(), m.ID, content, changed(m))
			assert.NoError(t, err)
			assert.True(t, exists)
		})
	}
	workers.Wait()
	assert.True(t, contract.Must(store.Finish(t.Context(), m.ID, media.Content{Status: media.Failed}, changed(m)))(t))

	require.NoError(t, store.SetPercent(t.Context(), m.ID, 60))
	assert.Equal(t, content, load(t, store, m).Content)
	committed := eventstest.Drain(t, store)
	require.Len(t, committed, 1)
	assert.EqualValues(t, 2, committed[0].Version)
}

func described(t *testing.T, store Store) {
	m, event := create(t, store), events.Event{}
	set := func(altText *string) []events.Event {
		event = changed(m)
		require.NoError(t, store.SetAltText(t.Context(), m.ID, altText, event))
		return eventstest.Drain(t, store)
	}
	committed := set(new("a cat"))
	assert.Equal(t, []events.Event{event.At(2)}, committed)
	assert.Empty(t, set(new("a cat")))

	contract.Must(store.Finish(t.Context(), m.ID, media.Content{Status: media.Ready}, changed(m)))(t)
	eventstest.Drain(t, store)
	assert.Equal(t, new("a cat"), load(t, store, m).AltText)

	committed = set(nil)
	assert.Equal(t, []events.Event{event.At(4)}, committed)
	assert.Nil(t, load(t, store, m).AltText)
}

func deleted(t *testing.T, store Store) {
	ctx, m, kept := t.Context(), create(t, store), create(t, store)
	for _, ids := range [][]id.ID{nil, {m.ID, "med_none"}, {m.ID}} {
		require.NoError(t, store.Delete(ctx, ids))
	}
	assert.False(t, contract.Must(store.Finish(ctx, m.ID, media.Content{Status: media.Ready}, changed(m)))(t))
	require.NoError(t, store.SetAltText(ctx, m.ID, new("late"), changed(m)))

	assert.Nil(t, load(t, store, m))
	assert.NotNil(t, load(t, store, kept))
	assert.Empty(t, eventstest.Drain(t, store))
}

func keyed(t *testing.T, store Store) {
	ctx := t.Context()
	create := func(mediaID, owner id.ID) error {
		m := media.Media{ID: mediaID, OwnerID: owner}
		return store.Create(ctx, m, "key", changed(m))
	}
	require.NoError(t, create("med_1", "a"))
	require.NoError(t, create("med_2", "b"))

	require.ErrorIs(t, create("med_3", "a"), idempotency.RepeatError{First: "med_1"})
	assert.Len(t, eventstest.Drain(t, store), 2)

	require.NoError(t, store.Delete(ctx, []id.ID{"med_1"}))
	require.NoError(t, create("med_3", "a"))
	assert.Equal(t, id.ID("med_3"), contract.Must(store.Keyed(ctx, "a", "key"))(t))
}

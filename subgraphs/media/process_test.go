package media_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/events"
	"tidings/internal/events/eventstest"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

func (r *rig) assertChangedOnce(mediaID id.ID) {
	r.t.Helper()
	committed, want := eventstest.Drain(r.t, r.store), events.New(r.ids, events.MediaChanged{MediaID: mediaID})
	require.Len(r.t, committed, 1)
	assert.Equal(r.t, want.Type, committed[0].Type)
	assert.JSONEq(r.t, string(want.Data), string(committed[0].Data))
}

func TestProcessingHappensOnceHoweverOftenItIsAsked(t *testing.T) {
	r := newRig(t)
	mediaID, uploaded := r.upload(photo(t))
	r.blobs.beforePut = func() error { // A second delivery overtakes the first.
		r.blobs.beforePut = nil
		return r.process(uploaded)
	}
	require.NoError(t, r.process(uploaded))
	require.NoError(t, r.process(uploaded))

	assert.Equal(t, media.Ready, r.see(owner, mediaID).Status)
	r.assertChangedOnce(mediaID)
	folder := "renditions/" + string(mediaID)
	assert.Equal(t, []string{
		"originals/" + string(mediaID) + "/file", folder + "/160.jpeg", folder + "/160.webp", folder + "/200.jpeg", folder + "/200.webp",
	}, r.keys())
}

func TestAnOutageIsRetried(t *testing.T) {
	r, outage := newRig(t), errors.New("outage")
	mediaID, uploaded := r.upload(photo(t))
	r.blobs.beforePut = func() error { return outage }
	require.ErrorIs(t, r.process(uploaded), outage)
	assert.Equal(t, media.Processing, r.see(owner, mediaID).Status)

	r.blobs.beforePut = nil
	require.NoError(t, r.process(uploaded))
	assert.Equal(t, media.Ready, r.see(owner, mediaID).Status)
}

func TestABadFileFailsForGood(t *testing.T) {
	r, file := newRig(t), photo(t)
	mediaID, uploaded := r.upload(file[:len(file)-20])
	require.NoError(t, r.process(uploaded))

	m := r.see(owner, mediaID)
	assert.Equal(t, media.Failed, m.Status)
	assert.Contains(t, *m.Failure, "cut short")
	r.assertChangedOnce(mediaID)
	assertFault(t, r.CheckUsable(t.Context(), owner.UserID, "mediaIds", []id.ID{mediaID}), fault.BadUserInput, "mediaIds")
}

func TestALostOriginalFails(t *testing.T) {
	r := newRig(t)
	mediaID, uploaded := r.upload(photo(t))
	require.NoError(t, r.blobs.DeletePrefix(t.Context(), "originals/"))
	require.NoError(t, r.process(uploaded))
	assert.Contains(t, *r.see(owner, mediaID).Failure, "upload it again")
}

func TestOnlyADeletedPostRemovesItsMedia(t *testing.T) {
	r := newRig(t)
	kept := r.ready()
	keys, removed := r.keys(), r.ready()
	require.NoError(t, r.postChanged(events.PostChanged{MediaIDs: []id.ID{kept}}))
	for range 2 {
		require.NoError(t, r.postChanged(events.PostChanged{Deleted: true, MediaIDs: []id.ID{removed}}))
	}
	assert.Nil(t, r.see(owner, removed))
	assert.NotNil(t, r.see(owner, kept))
	assert.Equal(t, keys, r.keys())
}

func TestRemovalDuringProcessingLeavesNothing(t *testing.T) {
	for name, crash := range map[string]error{"processing ends": nil, "processing is interrupted": errors.New("crash")} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			mediaID, uploaded := r.upload(photo(t))
			r.blobs.beforePut = func() error {
				r.blobs.beforePut = func() error { return crash }
				return r.postChanged(events.PostChanged{Deleted: true, MediaIDs: []id.ID{mediaID}})
			}
			require.ErrorIs(t, r.process(uploaded), crash)
			if crash != nil {
				require.NoError(t, r.process(uploaded))
			}
			assert.Empty(t, r.keys())
			assert.Nil(t, r.see(owner, mediaID))
			assert.Empty(t, eventstest.Drain(t, r.store))
		})
	}
}

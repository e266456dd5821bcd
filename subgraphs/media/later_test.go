package media_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

// wide returns a processed photo, and its widest rendition.
func (r *rig) wide() (id.ID, media.Rendition) {
	var file bytes.Buffer
	require.NoError(r.t, jpeg.Encode(&file, image.NewGray(image.Rect(0, 0, 1400, 20)), nil))
	mediaID, uploaded := r.upload(file.Bytes())
	require.NoError(r.t, r.process(uploaded))
	renditions := r.see(owner, mediaID).Renditions()
	return mediaID, renditions[len(renditions)-1]
}

func TestTheWidestRungIsMadeOnceWhenItIsFirstAskedFor(t *testing.T) {
	r := newRig(t)
	_, widest := r.wide()
	require.Nil(t, widest.ExactSize())
	var puts atomic.Int32
	r.blobs.beforePut = func() error { puts.Add(1); return nil }

	var requests sync.WaitGroup
	for range 8 {
		requests.Go(func() { assert.Equal(t, 1400, contract.Must(jpeg.DecodeConfig(r.get(widest.URL).Body))(t).Width) })
	}
	requests.Wait()

	assert.Equal(t, http.StatusOK, r.get(widest.URL).Code)
	assert.EqualValues(t, 1, puts.Load())
}

func TestANarrowerRungStandsInWhenTheOriginalIsOutOfReach(t *testing.T) {
	r := newRig(t)
	_, widest := r.wide()
	require.NoError(t, r.blobs.DeletePrefix(t.Context(), "originals/"))

	moved := r.get(widest.URL)

	require.Equal(t, http.StatusTemporaryRedirect, moved.Code)
	assert.Equal(t, "no-store", moved.Header().Get("Cache-Control"))
	assert.Equal(t, 1080, contract.Must(jpeg.DecodeConfig(r.get(moved.Header().Get("Location")).Body))(t).Width)
}

func TestRemovalWhileARungIsMadeLeavesNothing(t *testing.T) {
	r := newRig(t)
	mediaID, widest := r.wide()
	r.blobs.beforePut = func() error { return r.postChanged(events.PostChanged{Deleted: true, MediaIDs: []id.ID{mediaID}}) }
	assert.Equal(t, http.StatusNotFound, r.get(widest.URL).Code)
	assert.Empty(t, r.keys())
}

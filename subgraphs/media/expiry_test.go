package media_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

// expire sweeps, calling meanwhile once the sweep has found that the media is in no post.
func (r *rig) expire(meanwhile func() error) error {
	return r.Expire(r.t.Context(), media.Uses{
		Avatars:  func(context.Context, []id.ID) ([]id.ID, error) { return nil, meanwhile() },
		Promised: func(context.Context, id.ID) (time.Time, error) { return time.Time{}, nil },
	})
}

func TestExpiryRemovesOnlyWhatItKnowsToBeUnused(t *testing.T) {
	r := newRig(t)
	mediaID, _ := r.upload(photo(t))
	reserve := func() error { return r.CheckUsable(t.Context(), owner.UserID, "mediaIds", []id.ID{mediaID}) }
	nothing, down := func() error { return nil }, errors.New("down")
	r.now = mediaID.Time().Add(media.UnusedLifetime + time.Second)

	require.ErrorIs(t, r.expire(func() error { return down }), down)
	r.postsDown = down
	require.ErrorIs(t, r.expire(nothing), down)
	r.postsDown = nil
	require.NoError(t, r.expire(reserve))
	assert.NotNil(t, r.see(owner, mediaID))
	assert.NotEmpty(t, r.keys())

	r.now = r.now.Add(media.UnusedLifetime)
	require.NoError(t, r.expire(nothing))
	assert.Nil(t, r.see(owner, mediaID))
	assert.Empty(t, r.keys())
	assert.True(t, fault.Is(reserve(), fault.NotFound))
}

package media_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/audience"
	"tidings/internal/auth"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

func assertFault(t *testing.T, err error, code fault.Code, field string) {
	t.Helper()
	require.Error(t, err)
	assert.Equal(t, code, fault.Public(err).Code)
	assert.Equal(t, field, fault.Public(err).Field)
}

func TestWhoSeesMedia(t *testing.T) {
	everyone := []auth.Viewer{owner, follower, stranger, anonymous}
	for name, c := range map[string]struct {
		post   audience.Exposure
		avatar bool
		seenBy []auth.Viewer
	}{
		"unattached":                             {seenBy: everyone[:1]},
		"in a restricted post":                   {post: audience.Restricted, seenBy: everyone[:2]},
		"in a public post":                       {post: audience.Public, seenBy: everyone},
		"in a deleted post":                      {post: audience.Deleted},
		"in an unknown state":                    {post: 99},
		"an avatar":                              {avatar: true, seenBy: everyone},
		"an avatar in a hidden post":             {post: audience.Hidden, avatar: true, seenBy: everyone},
		"an avatar in a post that is taken down": {post: audience.TakenDown, avatar: true},
		"an avatar in a deleted post":            {post: audience.Deleted, avatar: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			mediaID := r.ready()
			early := r.url(owner, mediaID)
			plain, _, _ := strings.Cut(early, "?")
			if r.avatars[mediaID] = c.avatar; c.post != 0 {
				r.posts[mediaID] = c.post
			}
			for _, viewer := range everyone {
				want := slices.Contains(c.seenBy, viewer)
				require.Equal(t, want, contract.Must(r.Visible(t.Context(), viewer, []id.ID{mediaID}))(t)[mediaID], viewer)
				if want {
					assert.Equal(t, http.StatusOK, r.get(r.url(viewer, mediaID)).Code, viewer)
					assert.Equal(t, slices.Contains(c.seenBy, anonymous), r.url(viewer, mediaID) == plain, viewer)
				}
			}
			assert.Equal(t, slices.Contains(c.seenBy, anonymous), r.get(plain).Code == http.StatusOK)
			assert.Equal(t, slices.Contains(c.seenBy, owner), r.get(early).Code == http.StatusOK)
		})
	}
}

func TestVisibilityFailsClosed(t *testing.T) {
	r := newRig(t)
	mediaID := r.ready()
	url := r.url(owner, mediaID)
	r.postsDown = errors.New("outage")

	visible, err := r.Visible(t.Context(), owner, []id.ID{mediaID})
	require.ErrorIs(t, err, r.postsDown)
	assert.Empty(t, visible)
	assert.Equal(t, http.StatusInternalServerError, r.get(url).Code)
}

func TestOnlyOnesOwnLiveMediaIsUsable(t *testing.T) {
	r := newRig(t)
	ready, public, deleted := r.ready(), r.ready(), r.ready()
	processing, _ := r.upload(photo(t))
	r.posts[public], r.posts[deleted] = audience.Public, audience.Deleted
	check := func(viewer auth.Viewer, ids ...id.ID) error {
		return r.CheckUsable(t.Context(), viewer.UserID, "mediaIds", ids)
	}
	require.NoError(t, check(owner))
	require.NoError(t, check(owner, ready, processing, public))
	missing := check(owner, ready, "med_none")
	assertFault(t, missing, fault.NotFound, "mediaIds")
	for _, err := range []error{check(owner, deleted), check(owner, ""), check(stranger, ready), check(stranger, public)} {
		assert.Equal(t, missing, err)
	}
}

func TestOnlyTheUploaderEditsAltText(t *testing.T) {
	r := newRig(t)
	mediaID := r.ready()
	r.posts[mediaID] = audience.Restricted
	edit := func(viewer auth.Viewer, altText *string) (*media.Media, error) {
		return r.Update(t.Context(), viewer, mediaID, media.Change{AltText: altText})
	}
	assert.Equal(t, new("a cat"), contract.Must(edit(owner, new(" a cat\n")))(t).AltText)

	_, err := edit(anonymous, new("x"))
	assertFault(t, err, fault.Unauthenticated, "")
	_, err = edit(stranger, new("x"))
	assertFault(t, err, fault.NotFound, "id")
	_, err = edit(follower, new("x"))
	assertFault(t, err, fault.Forbidden, "id")
	_, err = edit(owner, new(strings.Repeat("x", 1501)))
	assertFault(t, err, fault.LimitExceeded, "altText")

	assert.Equal(t, new("a cat"), contract.Must(edit(owner, nil))(t).AltText)
	r.assertChangedOnce(mediaID)
	assert.Nil(t, contract.Must(edit(owner, new("")))(t).AltText)
}

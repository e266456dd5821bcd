package media_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/auth"
	"tidings/internal/events/eventstest"
	"tidings/internal/id"
	"tidings/subgraphs/media"
)

func post(body io.Reader) *http.Request { return httptest.NewRequest(http.MethodPost, "/media", body) }

func TestAnUploadIsJudgedByItsBytes(t *testing.T) {
	r := newRig(t)
	request := post(bytes.NewReader(photo(t)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response := r.serve(owner, request)
	require.Equal(t, http.StatusCreated, response.Code)

	var answer map[string]id.ID
	require.NoError(t, json.Unmarshal(response.Body.Bytes(), &answer))
	m := r.see(owner, answer["id"])
	assert.Equal(t, media.Processing, m.Status)
	assert.Equal(t, []int{200, 50}, []int{*m.Width, *m.Height})
	assert.Empty(t, m.Renditions())
}

func TestARefusedUploadLeavesNothing(t *testing.T) {
	r := newRig(t)
	andThen := func(rest io.Reader) io.Reader { return io.MultiReader(bytes.NewReader(photo(t)), rest) }
	endless := rand.NewChaCha8([32]byte{})
	announced, vast := post(andThen(io.LimitReader(endless, 9999))), post(iotest.ErrReader(io.ErrUnexpectedEOF))
	announced.ContentLength, vast.ContentLength = 40<<20+1, 500<<20+1

	for name, c := range map[string]struct {
		viewer  auth.Viewer
		request *http.Request
		status  int
		message string
	}{
		"anonymous":             {anonymous, post(bytes.NewReader(photo(t))), 401, "sign in"},
		"empty":                 {owner, post(nil), 400, "empty"},
		"not a picture":         {owner, post(endless), 400, "send a JPEG"},
		"only a signature":      {owner, post(strings.NewReader("GIF89a")), 400, "cut short"},
		"announced too long":    {owner, announced, 413, "40 MB"},
		"too long for any kind": {owner, vast, 413, "500 MB"},
		"found too long":        {owner, post(andThen(endless)), 413, "40 MB"},
		"broken off":            {owner, post(andThen(io.MultiReader(io.LimitReader(endless, 9999), iotest.ErrReader(io.ErrUnexpectedEOF)))), 400, "broke off"},
	} {
		response := r.serve(c.viewer, c.request)
		assert.Equal(t, c.status, response.Code, name)
		assert.Contains(t, response.Body.String(), c.message, name)
	}
	assert.Empty(t, r.keys())
	assert.Empty(t, eventstest.Drain(t, r.store))
}

package gateway_test

import (
	"compress/gzip"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const longQuery = `{ products { name sku reviews { body author { name email } product { name sku } } } }`

func decoded(t *testing.T, header http.Header, body io.Reader) io.Reader {
	switch header.Get("Content-Encoding") {
	case "br":
		return brotli.NewReader(body)
	case "gzip":
		r, err := gzip.NewReader(body)
		require.NoError(t, err)
		return r
	case "zstd":
		r, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1))
		require.NoError(t, err)
		t.Cleanup(r.Close)
		return r
	}
	return body
}

func TestResponsesAreCompressedAsTheClientPrefers(t *testing.T) {
	s := newShop(t)
	plain := s.ask(longQuery)
	for accepted, coding := range map[string]string{
		"gzip": "gzip", "zstd": "zstd", "BR": "br", "gzip, deflate, br, zstd": "br", "br;q=0.5, gzip": "gzip",
		"br;q=0, zstd;q=0": "", "identity": "", "deflate": "",
	} {
		got := s.call(http.MethodPost, "/", requestBody(longQuery, ""), "Accept-Encoding", accepted)
		require.Equal(t, coding, got.header.Get("Content-Encoding"), accepted)
		body, err := io.ReadAll(decoded(t, got.header, strings.NewReader(got.body)))
		require.NoError(t, err)
		assert.Equal(t, plain, string(body), accepted)
		assert.Equal(t, coding != "", len(got.body) < len(plain), accepted)
	}
	assert.Equal(t, ada, s.call(http.MethodPost, "/", requestBody(myName, ""), "Accept-Encoding", "br").body, "too short to gain")
}

func TestASlowOrMeteredLinkIsSparedMoreBytes(t *testing.T) {
	s := newShop(t)
	plain := s.ask(longQuery)
	size := func(hint, value string) int {
		got := s.call(http.MethodPost, "/", requestBody(longQuery, ""), "Accept-Encoding", "br", hint, value)
		body, err := io.ReadAll(decoded(t, got.header, strings.NewReader(got.body)))
		require.NoError(t, err)
		require.Equal(t, plain, string(body))
		return len(got.body)
	}
	fast := size("ECT", "4g")
	assert.Less(t, size("ECT", "slow-2g"), fast)
	assert.Less(t, size("ECT", "3g"), fast)
	assert.Less(t, size("Save-Data", "on"), fast)
}

func TestAnUnchangedAnswerIsNotSentAgain(t *testing.T) {
	s := newShop(t)
	target := "/?query=" + url.QueryEscape(longQuery)
	tag := s.call(http.MethodGet, target, "", "Accept-Encoding", "br").header.Get("ETag")
	require.NotEmpty(t, tag)
	for _, held := range []string{tag, `"other", ` + tag, strings.TrimPrefix(tag, "W/"), "*"} {
		again := s.call(http.MethodGet, target, "", "If-None-Match", held)
		assert.Equal(t, http.StatusNotModified, again.status, held)
		assert.Equal(t, tag, again.header.Get("ETag"))
		assert.Equal(t, "private, no-cache", again.header.Get("Cache-Control"))
	}

	assert.Equal(t, "no-store", s.call(http.MethodPost, "/", requestBody(`mutation { rename(id: "p1", name: "x") { id } }`, "")).header.Get("Cache-Control"))
	assert.Equal(t, http.StatusOK, s.call(http.MethodGet, target, "", "If-None-Match", tag).status)

	s.intercept = func(string) ([]byte, error) { return nil, io.ErrUnexpectedEOF }
	failed := s.call(http.MethodGet, "/?query={me{name}}", "", "If-None-Match", "*")
	assert.Equal(t, http.StatusOK, failed.status)
	assert.Equal(t, "no-store", failed.header.Get("Cache-Control"))
}

func TestEachPartCanBeReadBeforeTheNextExists(t *testing.T) {
	for _, coding := range []string{"identity", "gzip", "br", "zstd"} {
		s, release := newShop(t), make(chan struct{})
		s.intercept = func(subgraph string) ([]byte, error) {
			if subgraph == "reviews" {
				<-release
			}
			return nil, nil
		}
		response := s.send(http.MethodPost, "/", requestBody(`{ product(id: "p1") { name ... @defer { rating } } }`, ""),
			"Accept", "multipart/mixed;deferSpec=20220824,application/json", "Accept-Encoding", coding)
		media, params, err := mime.ParseMediaType(response.Header.Get("Content-Type"))
		require.NoError(t, err)
		require.Equal(t, "multipart/mixed", media)

		const first = "\r\n---\r\nContent-Type: application/json; charset=utf-8\r\n\r\n" + `{"data":{"product":{"name":"Lamp"}},"hasNext":true}` + "\r\n---"
		body, start := decoded(t, response.Header, response.Body), make([]byte, len(first))
		_, err = io.ReadFull(body, start)
		close(release)
		require.NoError(t, err)
		require.Equal(t, first, string(start), coding)

		var payloads []string
		parts := multipart.NewReader(io.MultiReader(strings.NewReader(first), body), params["boundary"])
		for part, err := parts.NextPart(); err != io.EOF; part, err = parts.NextPart() {
			require.NoError(t, err)
			payload, err := io.ReadAll(part)
			require.NoError(t, err)
			payloads = append(payloads, string(payload))
		}
		require.Len(t, payloads, 2)
		assert.JSONEq(t, `{"incremental":[{"data":{"rating":3},"path":["product"]}],"hasNext":false}`, payloads[1])
		require.NoError(t, response.Body.Close())
	}
}

func TestAClientThatTakesNoPartsGetsAllAtOnce(t *testing.T) {
	s := newShop(t)
	for _, accept := range []string{"application/json", "multipart/mixed;incrementalSpec=v0.2, application/json"} {
		got := s.call(http.MethodPost, "/", requestBody(`{ product(id: "p1") { name ... @defer { rating } } }`, ""), "Accept", accept)
		assert.JSONEq(t, `{"data":{"product":{"name":"Lamp","rating":3}}}`, got.body)
	}
}

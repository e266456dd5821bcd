package testrig

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strconv"

	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
)

// Tus makes a request of the tus protocol, to an upload or, given no id, to the collection.
func (c *Client) Tus(method, upload string, body []byte, headers ...string) Response {
	c.t.Helper()
	return c.With("Tus-Resumable", "1.0.0").With(headers...).Fetch(method, "/uploads/"+upload, body)
}

// Begin creates a resumable upload, and returns its id.
func (c *Client) Begin(size int) string {
	c.t.Helper()
	response := c.Tus(http.MethodPost, "", nil, "Upload-Length", strconv.Itoa(size))
	require.Equal(c.t, http.StatusCreated, response.Status, "%s", response.Body)
	return path.Base(response.Header.Get("Location"))
}

// Chunk sends bytes of an upload.
func (c *Client) Chunk(upload string, offset int, chunk []byte) Response {
	c.t.Helper()
	return c.Tus(http.MethodPatch, upload, chunk, "Content-Type", "application/offset+octet-stream", "Upload-Offset", strconv.Itoa(offset))
}

// Offset returns how many bytes an upload has, or -1 if it is not found.
func (c *Client) Offset(upload string) int {
	c.t.Helper()
	response := c.Tus(http.MethodHead, upload, nil)
	if response.Status == http.StatusNotFound {
		return -1
	}
	require.Equal(c.t, http.StatusOK, response.Status)
	return contract.Must(strconv.Atoi(response.Header.Get("Upload-Offset")))(c.t)
}

// Stall starts a chunk at offset 0, and falls silent after some of its bytes. wake sends the rest, and
// returns the status of the answer.
func (c *Client) Stall(upload string, chunk []byte, after int) (wake func() int) {
	c.t.Helper()
	request := contract.Must(http.NewRequest(http.MethodPatch, c.endpoint.URL, nil))(c.t)
	link := contract.Must(net.Dial("tcp", request.Host))(c.t)
	if request.URL.Scheme == "https" {
		link = tls.Client(link, &tls.Config{RootCAs: c.endpoint.transport.TLSClientConfig.RootCAs, ServerName: request.URL.Hostname()})
	}
	c.t.Cleanup(func() { _ = link.Close() })
	contract.Must(fmt.Fprintf(link, "PATCH /uploads/%s HTTP/1.1\r\nHost: %s\r\nAuthorization: %s\r\nTus-Resumable: 1.0.0\r\n"+
		"Content-Type: application/offset+octet-stream\r\nUpload-Offset: 0\r\nContent-Length: %d\r\n\r\n%s",
		upload, request.Host, c.Header.Get("Authorization"), len(chunk), chunk[:after]))(c.t)
	return func() int {
		contract.Must(link.Write(chunk[after:]))(c.t)
		response, err := http.ReadResponse(bufio.NewReader(link), request)
		require.NoError(c.t, err)
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
		return response.StatusCode
	}
}

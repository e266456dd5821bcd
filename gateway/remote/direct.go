package remote

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/net/http/httpguts"

	"tidings/gateway/internal/wire"
)

// maxDirectBytes is a request that a socket takes whole. A server may answer a larger one
// before it has all of it, so that needs a client that reads while it writes.
const maxDirectBytes = 16 << 10

// direct posts over plain HTTP/1.1 on the caller's own goroutine. net/http's client passes each
// request to one goroutine and takes its response from another, which costs more than the exchange.
type direct struct {
	address string
	head    string

	mu      sync.Mutex
	idle    []*connection // the last used last
	sweeper *time.Timer   // set while any is idle
}

type connection struct {
	net.Conn
	allowed io.LimitedReader // bounds a response's head too
	in      *bufio.Reader
	out     []byte
	used    time.Time
}

// newDirect returns nil for a URL that needs more than it can do.
func newDirect(address string) *direct {
	u, err := url.Parse(address)
	if err != nil || !canProbe || u.Scheme != "http" || u.User != nil || u.Host == "" || !httpguts.ValidHostHeader(u.Host) {
		return nil
	}
	return &direct{
		address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "80")),
		head:    "POST " + u.RequestURI() + " HTTP/1.1\r\nHost: " + u.Host + "\r\nContent-Type: application/json\r\nAccept: application/json\r\n",
	}
}

// post never sends a request twice.
func (d *direct) post(ctx context.Context, header http.Header, r wire.Request) (status int, body []byte, err error) {
	c, err := d.take(ctx)
	if err != nil {
		return 0, nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = c.Close() })
	c.out = d.appendRequest(c.out[:0], header, r)
	status, body, reusable, err := c.exchange()
	if stop() && reusable {
		d.keep(c)
	} else {
		_ = c.Close()
	}
	if err != nil {
		return 0, nil, cmp.Or(ctx.Err(), err)
	}
	return status, body, nil
}

// appendRequest takes the header's values to be sendable.
func (d *direct) appendRequest(dst []byte, header http.Header, r wire.Request) []byte {
	dst = append(dst, d.head...)
	for name, values := range header {
		if !forwardable(name) {
			continue
		}
		for _, value := range values {
			dst = append(append(append(append(dst, name...), ": "...), value...), "\r\n"...)
		}
	}
	start := len(dst)
	dst = r.AppendTo(dst)
	var length [40]byte
	return slices.Insert(dst, start, append(strconv.AppendInt(append(length[:0], "Content-Length: "...), int64(len(dst)-start), 10), "\r\n\r\n"...)...)
}

// forwardable is false for the headers that describe the exchange itself.
func forwardable(name string) bool {
	switch http.CanonicalHeaderKey(name) {
	case "Host", "Content-Type", "Content-Length", "Transfer-Encoding", "Trailer", "Accept", "Accept-Encoding":
		return false
	default:
		return httpguts.ValidHeaderFieldName(name)
	}
}

func (c *connection) exchange() (status int, body []byte, reusable bool, err error) {
	if _, err := c.Write(c.out); err != nil {
		return 0, nil, false, err
	}
	c.allowed.N = 2 * maxResponseBytes
	response, err := http.ReadResponse(c.in, nil) //nolint:bodyclose // Closing would read on past the limit. It is the connection that is closed.
	for err == nil && response.StatusCode < http.StatusOK {
		response, err = http.ReadResponse(c.in, nil) //nolint:bodyclose // As above.
	}
	if err != nil {
		return 0, nil, false, err
	}
	body, err = readBody(response)
	return response.StatusCode, body, err == nil && len(body) <= maxResponseBytes && !response.Close && c.in.Buffered() == 0, err
}

// take returns an idle connection that the subgraph has not closed, or else a new one.
func (d *direct) take(ctx context.Context) (*connection, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for c := d.pop(); c != nil; c = d.pop() {
		if silent(c.Conn) {
			return c, nil
		}
		_ = c.Close()
	}
	conn, err := (&net.Dialer{Timeout: connectTimeout}).DialContext(ctx, "tcp", d.address)
	if err != nil {
		return nil, err
	}
	c := &connection{Conn: conn, allowed: io.LimitedReader{R: conn}}
	c.in = bufio.NewReaderSize(&c.allowed, 16<<10)
	return c, nil
}

func (d *direct) pop() (c *connection) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if last := len(d.idle) - 1; last >= 0 {
		c, d.idle[last], d.idle = d.idle[last], nil, d.idle[:last]
	}
	return c
}

func (d *direct) keep(c *connection) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.idle) == maxIdle {
		_ = c.Close()
		return
	}
	c.used, d.idle = time.Now(), append(d.idle, c)
	if d.sweeper == nil {
		d.sweeper = time.AfterFunc(idleTimeout, func() { d.closeIdle(idleTimeout) })
	}
}

// closeIdle closes the connections that have been idle for so long.
func (d *direct) closeIdle(age time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for len(d.idle) > 0 && time.Since(d.idle[0].used) >= age {
		_ = d.idle[0].Close()
		d.idle = slices.Delete(d.idle, 0, 1)
	}
	if len(d.idle) > 0 {
		d.sweeper.Reset(idleTimeout - time.Since(d.idle[0].used))
	} else if d.sweeper != nil {
		d.sweeper.Stop()
		d.sweeper = nil
	}
}

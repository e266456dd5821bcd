package telemetry

import (
	"bufio"
	"io"
	"net"
	"net/http"
)

// response notes what a handler answers. httpsnoop would do the same, for megabytes of resident code.
type response struct {
	http.ResponseWriter
	status int // 0 until the handler has chosen one.
	bytes  int64
}

func (r *response) WriteHeader(status int) {
	if r.status == 0 && r.bytes == 0 && (status >= http.StatusOK || status == http.StatusSwitchingProtocols) {
		r.status = status
	}
	r.ResponseWriter.WriteHeader(status)
}

func (r *response) Write(p []byte) (int, error) {
	n, err := r.ResponseWriter.Write(p)
	r.bytes += int64(n)
	return n, err
}

// ReadFrom lets the kernel send a file.
func (r *response) ReadFrom(content io.Reader) (int64, error) {
	n, err := io.Copy(r.ResponseWriter, content)
	r.bytes += n
	return n, err
}

// Unwrap serves http.ResponseController. The methods below serve libraries that do not use that.
func (r *response) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (r *response) Flush() { _ = r.FlushError() }

func (r *response) FlushError() error { return http.NewResponseController(r.ResponseWriter).Flush() }

func (r *response) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(r.ResponseWriter).Hijack()
	if err == nil {
		r.status = http.StatusSwitchingProtocols
	}
	return conn, buffers, err
}

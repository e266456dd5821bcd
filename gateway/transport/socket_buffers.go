package transport

import (
	"bufio"
	"net"
	"net/http"
)

// A socket holds its buffers for life. It reads little but pongs, and most events fit one write.
const (
	socketReadBytes  = 256
	socketWriteBytes = 1536
)

// smallBuffers gives a WebSocket those in place of net/http's, which are 4 KB each.
type smallBuffers struct{ http.ResponseWriter }

func (w smallBuffers) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(w.ResponseWriter).Hijack()
	if err != nil || buffers.Reader.Buffered() > 0 {
		return conn, buffers, err
	}
	return conn, bufio.NewReadWriter(bufio.NewReaderSize(conn, socketReadBytes), bufio.NewWriterSize(conn, socketWriteBytes)), nil
}

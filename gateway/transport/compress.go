package transport

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	// minCompressedBytes is about where compression starts to save more than its header costs.
	minCompressedBytes = 256
	windowBits         = 18 // Few responses are longer, and a small window spares both ends' memory.
)

type encoder interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

// A coding is one value of Content-Encoding.
type coding struct {
	name     string
	encoders sync.Pool
}

// newCodings lists first the coding that makes the fewest bytes of JSON.
func newCodings() []*coding {
	return []*coding{
		{name: "br", encoders: sync.Pool{New: func() any {
			return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 5, LGWin: windowBits})
		}}},
		{name: "zstd", encoders: sync.Pool{New: func() any {
			w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<windowBits)) // Only a bad option fails.
			return w
		}}},
		{name: "gzip", encoders: sync.Pool{New: func() any { return gzip.NewWriter(nil) }}},
	}
}

// codingFor returns the coding that the client likes best, or nil for none.
func (s *Server) codingFor(r *http.Request) *coding {
	best, bestQuality := -1, 0.0
	for c := range choices(r.Header, "Accept-Encoding") {
		i := slices.IndexFunc(s.codings, func(known *coding) bool { return known.name == c.name })
		if i >= 0 && (c.quality > bestQuality || c.quality == bestQuality && i < best) {
			best, bestQuality = i, c.quality
		}
	}
	if best < 0 {
		return nil
	}
	return s.codings[best]
}

// open returns an encoder that writes to w, and the function that finishes its work.
func (c *coding) open(w io.Writer) (e encoder, finish func()) {
	e, _ = c.encoders.Get().(encoder)
	e.Reset(w)
	return e, func() {
		_ = e.Close()
		e.Reset(nil) // so that the pool does not hold on to w
		c.encoders.Put(e)
	}
}

func (s *Server) respondCompressed(w http.ResponseWriter, r *http.Request, media string, body []byte) {
	if c := s.codingFor(r); c != nil && len(body) >= minCompressedBytes {
		compressed := bytes.NewBuffer(make([]byte, 0, len(body)/4))
		e, finish := c.open(compressed)
		_, _ = e.Write(body) // A buffer takes anything.
		finish()
		body = compressed.Bytes()
		w.Header().Set("Content-Encoding", c.name)
	}
	if len(body) > pieceBytes { // The connection's buffers take a smaller one.
		w = paced{w, s.config.Timing.Write}
	}
	respond(w, http.StatusOK, media, body)
}

package transport

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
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
	Reset(io.Writer)
}

// A partEncoder can end a part of a response in such a way that the client can read it.
type partEncoder interface {
	encoder
	Flush() error
}

// encoders is a pool of one kind.
type encoders[E encoder] struct{ pool sync.Pool }

func pooled[E encoder](create func() E) *encoders[E] {
	return &encoders[E]{sync.Pool{New: func() any { return create() }}}
}

// open returns an encoder that writes to w, and the function that finishes its work.
func (p *encoders[E]) open(w io.Writer) (e E, finish func()) {
	e, _ = p.pool.Get().(E)
	e.Reset(w)
	return e, func() {
		_ = e.Close()
		e.Reset(nil) // so that the pool does not hold on to w
		p.pool.Put(e)
	}
}

// A coding is one value of Content-Encoding.
type coding struct {
	name     string
	thorough *encoders[partEncoder]
	// quick, if there is one, makes about a twentieth more bytes for far less work.
	quick *encoders[encoder]
}

// newCodings lists first the coding that makes the fewest bytes of JSON.
func newCodings() []*coding {
	newZstd := func(level zstd.EncoderLevel) *zstd.Encoder {
		w, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<windowBits)) // Only a bad option fails.
		return w
	}
	return []*coding{
		{
			name: "br",
			thorough: pooled(func() partEncoder {
				return brotli.NewWriterOptions(nil, brotli.WriterOptions{Quality: 5, LGWin: windowBits})
			}),
			quick: pooled(func() encoder { return brotli.NewWriterV2(nil, 1) }),
		},
		{
			name:     "zstd",
			thorough: pooled(func() partEncoder { return newZstd(zstd.SpeedDefault) }),
			quick:    pooled(func() encoder { return newZstd(zstd.SpeedFastest) }),
		},
		{name: "gzip", thorough: pooled(func() partEncoder { return gzip.NewWriter(nil) })},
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

// sparing reports whether a request's Client Hints say that its link is slow or metered.
func sparing(header http.Header) bool {
	return strings.Contains(header.Get("Ect"), "2g") || strings.Contains(header.Get("Ect"), "3g") || strings.EqualFold(header.Get("Save-Data"), "on")
}

func compress[E encoder](dst, body []byte, pool *encoders[E]) []byte {
	compressed := bytes.NewBuffer(dst)
	e, finish := pool.open(compressed)
	_, _ = e.Write(body) // A buffer takes anything.
	finish()
	return compressed.Bytes()
}

func (s *Server) respondCompressed(w http.ResponseWriter, r *http.Request, media string, body []byte) {
	write := func(body []byte) error {
		if len(body) > pieceBytes { // The connection's buffers take a smaller one.
			w = paced{w, s.config.Timing.Write}
		}
		respond(w, http.StatusOK, media, body)
		return nil
	}
	c := s.codingFor(r)
	if c == nil || len(body) < minCompressedBytes {
		_ = write(body)
		return
	}
	w.Header().Set("Content-Encoding", c.name)
	_ = s.send("", func(dst []byte) []byte {
		if c.quick == nil || sparing(r.Header) {
			return compress(dst, body, c.thorough)
		}
		return compress(dst, body, c.quick)
	}, "", write)
}

package transport

import (
	"context"
	"io"
	"net/http"

	"tidings/gateway/execute"
)

// serveParts sends each payload as a part of a multipart response. A part ends
// with the next boundary, so that a client need not wait for more to read it.
func (s *Server) serveParts(ctx context.Context, w http.ResponseWriter, r *http.Request, op Operation) {
	const boundary, partHeader = "\r\n---", "\r\nContent-Type: application/json; charset=utf-8\r\n\r\n"
	w.Header().Set("Content-Type", mediaParts+`; boundary="-"; deferSpec=20220824`)
	w.Header().Set("X-Accel-Buffering", "no")

	var body io.Writer = w
	flush := func() error { return nil }
	if c := s.codingFor(r); c != nil {
		w.Header().Set("Content-Encoding", c.name)
		e, finish := c.thorough.open(w)
		defer finish()
		body, flush = e, e.Flush
	}
	write := func(part []byte) error {
		if _, err := body.Write(part); err != nil {
			return err
		}
		if err := flush(); err != nil {
			return err
		}
		return http.NewResponseController(w).Flush()
	}

	_, _ = io.WriteString(body, boundary)
	if run(ctx, op, func(payload execute.Event) error { return s.send(partHeader, payload, boundary, write) }) == nil {
		_, _ = io.WriteString(body, "--\r\n")
	}
}

package transport

import (
	"net/http"
	"slices"
	"time"
)

// pieceBytes is little enough for the slowest link to take within the deadline.
const pieceBytes = 32 << 10

// paced drops a client that stops reading, which would otherwise keep its response in memory for good.
type paced struct {
	http.ResponseWriter
	timeout time.Duration
}

func (p paced) Write(body []byte) (written int, err error) {
	for piece := range slices.Chunk(body, pieceBytes) {
		err = p.inTime(func() error {
			n, err := p.ResponseWriter.Write(piece)
			written += n
			return err
		})
		if err != nil {
			break
		}
	}
	return written, err
}

// FlushError is what http.ResponseController calls.
func (p paced) FlushError() error {
	return p.inTime(http.NewResponseController(p.ResponseWriter).Flush)
}

func (p paced) inTime(write func() error) error {
	control := http.NewResponseController(p.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(p.timeout)) // Not every writer has deadlines.
	if err := write(); err != nil {
		return err
	}
	// On HTTP/2 a deadline would reset the stream even while it is idle.
	_ = control.SetWriteDeadline(time.Time{})
	return nil
}

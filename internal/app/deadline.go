package app

import (
	"io"
	"net/http"
	"time"
)

// stallTimeout is how long a request's body may go without a byte. A slow upload may take as long as it needs.
const stallTimeout = 2 * time.Minute

// withBodyDeadline drops a client that stops in the middle of a request's body.
func withBodyDeadline(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Body != http.NoBody {
			watched := *r // The server keeps its own view of the body, to finish the request with.
			watched.Body = stallingBody{r.Body, http.NewResponseController(w)}
			r = &watched
		}
		next.ServeHTTP(w, r)
	})
}

type stallingBody struct {
	io.ReadCloser
	control *http.ResponseController
}

func (b stallingBody) Read(p []byte) (int, error) {
	_ = b.control.SetReadDeadline(time.Now().Add(stallTimeout))
	n, err := b.ReadCloser.Read(p)
	if err == io.EOF {
		// A deadline left standing would end a stream that answers this request.
		_ = b.control.SetReadDeadline(time.Time{})
	}
	return n, err
}

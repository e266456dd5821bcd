package oauth

import (
	"math"
	"net/http"
	"strconv"

	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/fault"
)

const maxFormBytes = 16 << 10

// guard adds to the token endpoint its limits, and the parts of RFC 6749 that the library leaves out.
func (s *server) guard(next http.Handler) http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w = challenger{w}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Pragma", "no-cache")
		if wait := s.deps.Wait(r); wait > 0 {
			// Not through op.WriteError, or a flood would fill the log.
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
			httphelper.MarshalJSONWithStatus(w, &oidc.Error{
				ErrorType: temporarilyUnavailable, Description: "too many requests: wait a moment, and keep each token until it expires",
			}, http.StatusTooManyRequests)
		} else if err := checkForm(r); err != nil {
			op.WriteError(w, r, s.present(r.Context(), err), nil)
		} else {
			next.ServeHTTP(w, r)
		}
	}), maxFormBytes)
}

func checkForm(r *http.Request) error {
	_, _, basic := r.BasicAuth()
	switch err := r.ParseForm(); {
	case r.URL.Query().Has("client_secret"):
		return fault.New(fault.BadUserInput, "the secret must not be in the URL, where it would be logged")
	case err != nil || !r.Form.Has("grant_type"):
		return fault.New(fault.BadUserInput, "the body must be a form (application/x-www-form-urlencoded) with a grant_type, of at most %d KB", maxFormBytes>>10)
	case !basic && !r.Form.Has("client_id"):
		return fault.New(fault.Unauthenticated, "send the client id and the secret by HTTP Basic")
	}
	return nil
}

// challenger names the way to authenticate in each 401.
type challenger struct{ http.ResponseWriter }

func (c challenger) WriteHeader(status int) {
	if status == http.StatusUnauthorized {
		c.Header().Set("WWW-Authenticate", `Basic realm="Tidings"`)
	}
	c.ResponseWriter.WriteHeader(status)
}

package oauth

import (
	"math"
	"net/http"
	"slices"
	"strconv"

	httphelper "github.com/zitadel/oidc/v3/pkg/http"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"github.com/zitadel/oidc/v3/pkg/op"

	"tidings/internal/fault"
)

const maxFormBytes = 16 << 10

// A challenge gives the WWW-Authenticate of an answer with some status, if it has one.
type challenge func(r *http.Request, status int) string

func basic(_ *http.Request, status int) string {
	if status == http.StatusUnauthorized {
		return `Basic realm="Tidings"`
	}
	return ""
}

func bearer(r *http.Request, status int) string {
	switch {
	case status == http.StatusForbidden:
		return `Bearer error="insufficient_scope", scope="openid"`
	case status != http.StatusUnauthorized:
		return ""
	case r.Header.Get("Authorization") == "" && !r.Form.Has("access_token"):
		return `Bearer realm="Tidings"`
	default:
		return `Bearer error="invalid_token"`
	}
}

// guard adds to an endpoint its limits, and the parts of RFCs 6749 and 6750 that the library leaves out.
func (s *server) guard(c challenge, next http.Handler) http.Handler {
	return http.MaxBytesHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Pragma", "no-cache")
		_ = r.ParseForm() // A form that is cut short then lacks what is required of it.
		grant := oidc.GrantType(r.Form.Get("grant_type"))
		if wait := s.Wait(r, r.URL.Path != tokenPath || grant == oidc.GrantTypeCode || grant == oidc.GrantTypeRefreshToken); wait > 0 {
			// Not through op.WriteError, or a flood would fill the log.
			w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
			httphelper.MarshalJSONWithStatus(w, &oidc.Error{
				ErrorType: temporarilyUnavailable, Description: "too many requests: wait a moment, and keep each token until it expires",
			}, http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(challenger{w, r, c}, r)
	}), maxFormBytes)
}

// withForm refuses a request that is not a client's form with the member.
func (s *server) withForm(member string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkForm(r, member); err != nil {
			op.WriteError(w, r, s.present(r.Context(), err, invalidClient), nil)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func checkForm(r *http.Request, member string) error {
	switch _, _, basic := r.BasicAuth(); {
	case slices.ContainsFunc([]string{"client_secret", "code", "code_verifier", "refresh_token", "token"}, r.URL.Query().Has):
		return fault.New(fault.BadUserInput, "a secret must not be in the URL, where it would be logged")
	case !r.Form.Has(member):
		return fault.New(fault.BadUserInput, "the body must be a form (application/x-www-form-urlencoded) with a %s, of at most %d KB", member, maxFormBytes>>10)
	case !basic && !r.Form.Has("client_id"):
		return fault.New(fault.Unauthenticated, "send the client id and the secret by HTTP Basic or, for a public app, client_id in the form")
	}
	return nil
}

type challenger struct {
	http.ResponseWriter
	request   *http.Request
	challenge challenge
}

func (c challenger) WriteHeader(status int) {
	if value := c.challenge(c.request, status); value != "" {
		c.Header().Set("WWW-Authenticate", value)
	}
	c.ResponseWriter.WriteHeader(status)
}

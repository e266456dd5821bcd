// Package pages owns what a site shows in a browser: signing in to an app, and the pages behind mailed
// links. They have no script, and nothing of a visit is kept on any node.
package pages

import (
	"log/slog"
	"math"
	"net/http"
	"strconv"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/vault"
	"tidings/subgraphs/users"
	"tidings/subgraphs/users/oauth"
)

const maxFormBytes = 128 << 10

// Deps is what the pages need.
type Deps struct {
	BaseURL string
	Users   *users.Service
	OAuth   *oauth.Service
	Vault   *vault.Vault // Seals what a form carries.
	Origin  func(*http.Request) auth.Origin
	// Wait counts a post and returns 0, or returns how long its sender must wait.
	Wait func(*http.Request) time.Duration
	Now  func() time.Time
	Log  *slog.Logger
}

type site struct {
	Deps
	look
}

// visit is one request for a page.
type visit struct {
	*site
	w http.ResponseWriter
	r *http.Request
}

// Mount adds the pages' routes. No GET changes anything, since mail scanners follow links.
func Mount(mux *http.ServeMux, deps Deps) {
	s := &site{deps, newLook()}
	for pattern, page := range map[string]func(visit) error{
		"GET " + oauth.AuthorizePath:    visit.authorize,
		"POST " + oauth.AuthorizePath:   visit.authorize,
		"POST /oauth/login":             posted("login", visit.logIn),
		"POST /oauth/code":              posted("code", visit.giveCode),
		"POST /oauth/consent":           posted("consent", visit.consent),
		"GET /account/verify-email":     linked("verify-email"),
		"POST /account/verify-email":    posted("verify-email", visit.verifyEmail),
		"GET /account/reset-password":   linked("reset-password"),
		"POST /account/reset-password":  posted("reset-password", visit.resetPassword),
		"GET /account/forgot-password":  visit.forgotPassword,
		"POST /account/forgot-password": posted("forgot-password", visit.requestReset),
	} {
		mux.Handle(pattern, http.MaxBytesHandler(s.serve(page), maxFormBytes))
	}
}

func (s *site) serve(page func(visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := visit{s, w, r.WithContext(auth.WithOrigin(r.Context(), s.Origin(r)))}
		v.protect()
		err := v.admit()
		if err == nil {
			err = page(v)
		}
		if err != nil {
			v.show("problem", view{}, err)
		}
	}
}

func (v visit) admit() error {
	if v.r.Method == http.MethodPost {
		if wait := v.Wait(v.r); wait > 0 {
			v.w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
			return fault.New(fault.RateLimited, "too many requests have come from your address: wait a moment, and reload this page")
		}
	}
	if v.r.ParseForm() != nil {
		return fault.New(fault.BadUserInput, "this request is malformed, or larger than %d KB", maxFormBytes>>10)
	}
	return nil
}

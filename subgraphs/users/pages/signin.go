package pages

import (
	"errors"
	"net/http"
	"strings"

	"tidings/internal/id"
	"tidings/internal/text"
	"tidings/subgraphs/users"
)

const maxLogin = 300

func (v visit) authorize() error {
	request, back, err := v.OAuth.Begin(v.r.Context(), v.r.Form)
	if back != "" || err != nil {
		return v.leave(back, err)
	}
	return v.ask("login", v.within(formLifetime, state{Request: request, Login: text.Label(v.r.Form.Get("login_hint"), maxLogin)}), nil)
}

func (v visit) logIn(s state) error {
	form := v.r.PostForm
	if form.Has("deny") {
		return v.leave(v.OAuth.Deny(v.r.Context(), s.Request))
	}
	s.Login = text.Label(form.Get("login"), maxLogin)
	switch proven, err := v.Users.Prove(v.r.Context(), s.Login, users.Proof{Password: form.Get("password")}); {
	case errors.Is(err, users.ErrCodeOwed):
		s.Password = form.Get("password")
		return v.ask("code", v.within(provenLifetime, s), nil)
	case err != nil:
		return v.ask("login", s, err)
	default:
		return v.signedIn(s, proven)
	}
}

func (v visit) giveCode(s state) error {
	if v.r.PostForm.Has("deny") {
		return v.leave(v.OAuth.Deny(v.r.Context(), s.Request))
	}
	proven, err := v.Users.Prove(v.r.Context(), s.Login, users.Proof{Password: s.Password, Code: strings.TrimSpace(v.r.PostForm.Get("code"))})
	if err != nil {
		return v.ask("code", s, err)
	}
	return v.signedIn(s, proven)
}

func (v visit) signedIn(s state, proven users.Proven) error {
	if !s.Request.Consent {
		return v.leave(v.OAuth.Allow(v.r.Context(), s.Request, proven, v.Now()))
	}
	found, err := v.Users.Read(v.r.Context(), []id.ID{proven.UserID})
	if err != nil {
		return err
	}
	if user := found[proven.UserID]; user != nil {
		s.Login = user.Handle
	}
	return v.ask("consent", v.within(provenLifetime, state{Request: s.Request, Login: s.Login, Proven: proven, SignedInAt: v.Now()}), nil)
}

func (v visit) consent(s state) error {
	if !v.r.PostForm.Has("allow") {
		return v.leave(v.OAuth.Deny(v.r.Context(), s.Request))
	}
	return v.leave(v.OAuth.Allow(v.r.Context(), s.Request, s.Proven, s.SignedInAt))
}

// leave sends the browser back to the app. With 303 it does not post the form there.
func (v visit) leave(url string, err error) error {
	if err == nil {
		v.w.Header().Set("Location", url)
		v.w.WriteHeader(http.StatusSeeOther)
	}
	return err
}

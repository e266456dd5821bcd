package pages

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"tidings/internal/fault"
	"tidings/subgraphs/users/oauth"
)

var (
	//go:embed pages.html
	markup string
	//go:embed style.css
	style string
)

type look struct {
	templates *template.Template
	policy    string
}

func newLook() look {
	digest := sha256.Sum256([]byte(style))
	return look{
		templates: template.Must(template.New("").Funcs(template.FuncMap{
			"style": func() template.CSS { return template.CSS(style) }, //nolint:gosec // The project's own file.
		}).Parse(markup)),
		policy: "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'; base-uri 'none'; frame-ancestors 'none'",
	}
}

func (v visit) protect() {
	policy := v.policy
	// Browsers hold the redirects after a form to form-action too, and an app's may lead anywhere.
	if !strings.HasPrefix(v.r.URL.Path, "/oauth/") {
		policy += "; form-action 'self'"
	}
	for name, value := range map[string]string{
		"Content-Security-Policy": policy, "X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff",
		"Cache-Control": "no-store", "Referrer-Policy": "no-referrer",
	} {
		v.w.Header().Set(name, value)
	}
}

// view is what a template is given.
type view struct {
	State   string
	Request oauth.Request
	Login   string
	Problem string
}

// Destination names where the app's user will be sent.
func (v view) Destination() string {
	if u, err := url.Parse(v.Request.RedirectURI); err == nil && u.Scheme == "https" {
		return u.Host
	}
	return "an app on this device"
}

func (v visit) show(page string, shown view, problem error) {
	status := http.StatusOK
	if problem != nil {
		// A message names an input as the API does.
		message := strings.Replace(fault.Present(v.r.Context(), v.Log, problem).Message, "newPassword", "the password", 1)
		shown.Problem = strings.ToUpper(message[:1]) + message[1:] + "."
		// A 401 would have to name a scheme of HTTP authentication.
		if status = fault.Public(problem).Code.Status(); status == http.StatusUnauthorized {
			status = http.StatusBadRequest
		}
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	if err := v.templates.ExecuteTemplate(v.w, page, shown); err != nil && v.r.Context().Err() == nil {
		v.Log.WarnContext(v.r.Context(), "cannot show a page", "page", page, "error", err)
	}
}

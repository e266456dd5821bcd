package partners

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/text"
)

const (
	maxTitle       = 100
	maxRedirects   = 50
	maxRedirectURI = 2000
)

// App is what lets users sign in to a partner. Without a redirect URI they cannot.
type App struct {
	Title        string   `json:"title,omitempty"` // What users are shown in place of its name.
	RedirectURIs []string `json:"redirectUris,omitempty"`
	// Public marks one that runs on users' devices, and so cannot keep a secret. It is never told its own.
	Public bool `json:"public,omitempty"`
}

func (a App) check() error {
	if a.Public && !a.HasUsers() {
		return fault.Invalid("redirect-uri", "a public app needs a redirect URI, since it can act only for users")
	}
	return text.Limit{Characters: maxTitle, Bytes: 1 << 10}.Check("title", a.Title)
}

// HasUsers reports whether users can sign in to it.
func (a App) HasUsers() bool { return len(a.RedirectURIs) > 0 }

// Redirects reports whether a URI is one of the app's, to the letter. On loopback any port will do,
// since a native app gets one only as it runs (RFC 8252).
func (a App) Redirects(uri string) bool {
	return slices.ContainsFunc(a.RedirectURIs, func(own string) bool { return withoutLoopbackPort(own) == withoutLoopbackPort(uri) })
}

func withoutLoopbackPort(uri string) string {
	u, err := url.Parse(uri)
	if err != nil || !onLoopback(u) || u.Port() == "" {
		return uri
	}
	return strings.Replace(uri, "//"+u.Host, "//"+strings.TrimSuffix(u.Host, ":"+u.Port()), 1)
}

func onLoopback(u *url.URL) bool {
	return u.Scheme == "http" && slices.Contains([]string{"127.0.0.1", "::1", "localhost"}, u.Hostname())
}

func cleanRedirects(typed []string) (uris []string, err error) {
	for _, uri := range typed {
		if uri = strings.TrimSpace(uri); uri == "" || slices.Contains(uris, uri) {
			continue
		}
		u, err := url.Parse(uri)
		switch {
		case err != nil || len(uri) > maxRedirectURI || u.User != nil || strings.ContainsFunc(uri, func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '*' }):
			return nil, fault.Invalid("redirect-uri", "%q must be a URI of at most %d ASCII characters, with no login, fragment or wildcard", uri, maxRedirectURI)
		case u.Scheme == "https" && u.Hostname() != "", onLoopback(u), strings.Contains(u.Scheme, ".") && u.Opaque == "":
			uris = append(uris, uri)
		default:
			return nil, fault.Invalid("redirect-uri", "%q must start with https://, with http://127.0.0.1, or with a scheme of the app's own as in com.example.app:/back", uri)
		}
	}
	if len(uris) > maxRedirects {
		return nil, fault.Invalid("redirect-uri", "an app can have %d redirect URIs", maxRedirects)
	}
	return uris, nil
}

// Client returns the partner with a client id, or nil if there is none or it has been revoked.
func (s *Service) Client(ctx context.Context, client id.ID) (*Partner, error) {
	partner, err := s.deps.Store.Partner(ctx, id.ID(strings.TrimSpace(string(client))))
	if partner == nil || partner.Revoked() {
		return nil, err
	}
	return partner, nil
}

package partners_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/subgraphs/users/partners"
)

func TestARedirectMatchesToTheLetterButForALoopbackPort(t *testing.T) {
	app := partners.App{RedirectURIs: []string{"https://example.org/back?a=1", "http://127.0.0.1/back", "http://[::1]:80/back", "org.example.app:/back"}}
	for uri, want := range map[string]bool{
		"https://example.org/back?a=1": true, "http://127.0.0.1:5123/back": true, "http://[::1]:5123/back": true, "http://[::1]/back": true, "org.example.app:/back": true,
		"": false, "https://example.org/back": false, "https://example.org:444/back?a=1": false, "https://EXAMPLE.org/back?a=1": false,
		"https://example.org/back?a=1&b=2": false, "http://127.0.0.1:5123/back/": false, "http://localhost:5123/back": false,
		"http://127.0.0.1:1@example.net/back": false, "http://127.0.0.1:5123/back#a": false, "http://127.0.0.1:5123/x/../back": false,
	} {
		assert.Equal(t, want, app.Redirects(uri), uri)
	}
}

func TestOnlySafeRedirectsAreRegistered(t *testing.T) {
	r := newRig(t)
	for _, uri := range []string{
		"http://example.org/back", "javascript:alert(1)", "app:/back", "/back", "example.org/back", "example.org:8080/back", "https:///back", "https://example.org/#a",
		"https://*.example.org/", "https://a@example.org/", "https://example.org/a b", "https://exämple.org/", "",
	} {
		_, err := r.Create(t.Context(), "app", partners.Kind{Public: true}, partners.Terms{RedirectURIs: []string{uri}})
		assert.Error(t, err, uri)
	}
	credentials, err := r.Create(t.Context(), "app", partners.Kind{Public: true}, partners.Terms{RedirectURIs: []string{" org.example.app:/back\r\n"}})
	assert.NoError(t, err)
	assert.Empty(t, credentials.ClientSecret)
	_, err = r.Rotate(t.Context(), "app", 0)
	assert.ErrorContains(t, err, "has no secret")
}

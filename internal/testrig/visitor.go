package testrig

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

// Visitor fills in a site's pages over plain HTTP, with a browser's cookies. It follows no redirect.
type Visitor struct {
	Response          // The last one.
	URL      *url.URL // Where that came from.

	t      testing.TB
	client *http.Client
}

// Visit opens a page as a new browser would.
func (e *Endpoint) Visit(path string) *Visitor {
	e.t.Helper()
	jar, err := cookiejar.New(nil)
	require.NoError(e.t, err)
	v := Visitor{t: e.t, client: &http.Client{
		Transport: &e.transport, Timeout: Patience, Jar: jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	return v.arrive(v.client.Get(e.URL + path))
}

func (v Visitor) arrive(response *http.Response, err error) *Visitor {
	v.t.Helper()
	require.NoError(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(v.t, err)
	v.Response, v.URL = Response{Status: response.StatusCode, Header: response.Header, Body: body}, response.Request.URL
	return &v
}

// Find returns the group of a pattern in the page as text, or "".
func (v *Visitor) Find(pattern string) string {
	if match := regexp.MustCompile(pattern).FindSubmatch(v.Body); match != nil {
		return html.UnescapeString(string(match[1]))
	}
	return ""
}

// Alert returns what the page says has gone wrong.
func (v *Visitor) Alert() string { return v.Find(`role="alert">(.*?)<`) }

// State returns the hidden member of the page's form.
func (v *Visitor) State() string { return v.Find(`name="state" value="(.*?)"`) }

// Submit sends the page's form with more names and values, and returns the next page.
func (v *Visitor) Submit(fields ...string) *Visitor {
	v.t.Helper()
	require.NotEmpty(v.t, v.State(), "there is no form: %d %s %s", v.Status, v.Header.Get("Location"), v.Alert())
	form := url.Values{"state": {v.State()}}
	for i := 0; i+1 < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	action := v.URL.ResolveReference(&url.URL{Path: v.Find(`action="(.*?)"`)})
	return v.arrive(v.client.PostForm(action.String(), form))
}

// Back returns the parameters with which the browser is sent back to an app.
func (v *Visitor) Back() url.Values {
	v.t.Helper()
	require.Equal(v.t, http.StatusSeeOther, v.Status, v.Alert())
	back, err := url.Parse(v.Header.Get("Location"))
	require.NoError(v.t, err)
	return back.Query()
}

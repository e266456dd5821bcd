package e2e

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/testrig"
)

const (
	profileQuery = `query Profile { user(handle: "ada") { handle email } me { id } }`
	profileData  = `{"user":{"handle":"ada","email":null},"me":null}`
	searchQuery  = `query Find { searchUsers(query: "nobody") { edges { cursor } } }`
	searchData   = `{"searchUsers":{"edges":[]}}`
)

// operator runs `tidings partner` on a site's stores.
type operator struct {
	t      *testing.T
	stores []string
}

// operate waits until the site serves, and so takes commands.
func operate(t *testing.T, site *testrig.Site) operator {
	site.Anonymous().Fetch(http.MethodGet, "/healthz", nil)
	return operator{t, site.Flags}
}

func (o operator) do(args ...string) string {
	o.t.Helper()
	out, problems, err := command(o.t, o.stores, append([]string{"partner"}, args...)...)
	require.NoError(o.t, err, problems)
	return out
}

func (o operator) refused(args ...string) string {
	o.t.Helper()
	out, problems, err := command(o.t, o.stores, append([]string{"partner"}, args...)...)
	require.Error(o.t, err)
	require.Empty(o.t, out)
	return problems
}

// add creates a partner, publishes the texts under their ids, and returns its credentials.
func (o operator) add(name string, texts vars, flags ...string) string {
	o.t.Helper()
	credentials := o.do(append([]string{"create", name}, flags...)...)
	o.do("publish", name, o.manifest(texts))
	return credentials
}

func (o operator) manifest(content vars) string {
	encoded, err := json.Marshal(content)
	require.NoError(o.t, err)
	return o.file(string(encoded))
}

func (o operator) file(content string) string {
	path := filepath.Join(o.t.TempDir(), "file")
	require.NoError(o.t, os.WriteFile(path, []byte(content), 0o600)) //nolint:gosec // The path is the test's own.
	return path
}

func byID(id string) vars { return vars{"documentId": id} }

func byHash(text string) vars {
	return vars{"extensions": vars{"persistedQuery": vars{"version": 1, "sha256Hash": fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}}}
}

// outcome returns an answer's first error code, or else its data.
func outcome(r testrig.Response) string {
	return cmp.Or(r.Get("errors.0.extensions.code").Str, r.Get("data").Raw)
}

// awaitOutcome allows for the moment that a command's change takes to reach another process.
func awaitOutcome(t *testing.T, c *testrig.Client, request vars, want string) {
	t.Helper()
	testrig.Until(t, "the answer is "+want, func() bool { return outcome(c.Request(request)) == want })
}

// transports returns, for each way to send a request, a function that gives its outcome.
func transports(c *testrig.Client) map[string]func(vars) string {
	socket := c.Subscribe(`{ __typename }`)
	return map[string]func(vars) string{
		"POST": func(request vars) string { return outcome(c.Request(request)) },
		"GET":  func(request vars) string { return outcome(c.RequestByGET(request)) },
		"SSE": func(request vars) string {
			response := c.With("Accept", "text/event-stream").Request(request)
			if _, event, found := strings.Cut(string(response.Body), "\ndata:"); found {
				response.Body = []byte(event)
			}
			return outcome(response)
		},
		"WebSocket": func(request vars) string {
			payload := socket.Request(rand.Text(), request).Get("payload")
			return cmp.Or(payload.Get("0.extensions.code").Str, outcome(testrig.Response{Body: []byte(payload.Raw)}))
		},
	}
}

func TestAPartnerRunsOnlyItsOwnOperationsOnEveryTransport(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	op, ada := operate(t, site), site.SignUp("ada")
	const signIn = `mutation In { signIn(input: {login: "ada", password: "` + testrig.Password + `"}) { user { handle } } }`
	acme := op.add("acme", vars{"1": profileQuery})
	other := op.add("other", vars{"1": searchQuery, "theirs": `{ __typename }`})
	web := op.add("web", vars{"1": `{ me { handle } }`, "in": signIn}, "--first-party")

	for name, send := range transports(site.Partner(acme)) {
		for _, request := range []vars{byID("1"), {"doc_id": "1"}, byHash(profileQuery), {"query": profileQuery}} {
			assert.Equal(t, profileData, send(request), "%s %v", name, request)
		}
		for _, request := range []vars{byID("theirs"), byID("in"), byHash(searchQuery)} {
			assert.Equal(t, "PERSISTED_QUERY_NOT_IN_LIST", send(request), "%s %v", name, request)
		}
		for _, text := range []string{searchQuery, signIn, `{ __schema { types { name } } }`, `subscription { homeFeedEvents { kind } }`} {
			assert.Equal(t, "FORBIDDEN", send(vars{"query": text, "documentId": "1"}), "%s %s", name, text)
		}
	}
	assert.Equal(t, searchData, outcome(site.Partner(other).Request(byID("1"))))
	assert.Equal(t, http.StatusForbidden, site.Partner(acme).Fetch(http.MethodPost, "/media", testrig.Photo(t, 8, 8)).Status)
	cached := site.Partner(other).RequestByGET(byID("1")).Header
	assert.Contains(t, cached.Get("Cache-Control"), "public")
	assert.Contains(t, strings.Join(cached.Values("Vary"), ","), "Authorization", "or a cache would confuse the three operations called 1")

	t.Log("a first-party app's operations are everyone else's, and its own token still writes nothing")
	assert.Equal(t, `{"me":{"handle":"ada"}}`, outcome(ada.Request(byID("1"))))
	assert.Equal(t, `{"signIn":{"user":{"handle":"ada"}}}`, outcome(site.Anonymous().Request(byID("in"))))
	assert.Equal(t, "PERSISTED_QUERY_NOT_FOUND", outcome(ada.Request(byID("theirs"))))
	assert.Equal(t, "FORBIDDEN", outcome(site.Partner(web).Request(byID("in"))))
	testrig.Until(t, "a new unknown id costs the stores nothing", func() bool {
		return site.StoreCalls(ada, func() { ada.Request(byID(rand.Text())) }) == 0
	})
	op.do("revoke", "web")
	awaitOutcome(t, ada, byID("1"), "PERSISTED_QUERY_NOT_FOUND")
}

func TestPublishingAddsAllOfAManifestOrNone(t *testing.T) {
	t.Parallel()
	op := operator{t, testrig.Stores(t)} // With no server.
	op.add(" Acme", vars{"old": profileQuery})
	published := func() []string { return testrig.Strings(gjson.Get(op.do("list", "ACME", "--json"), "#.id")) }

	problems := op.refused("publish", "acme", op.manifest(vars{
		"good": searchQuery, "old": `query Other { __typename }`, "a": `query Typo { user(handle: "x") { nmae } }`, "b": `query {`,
		"c": `mutation Join { signUp(input: {handle: "x", password: "y"}) { accessToken } }`,
		"d": `query Home($skip: Boolean = true) { ...F @skip(if: $skip) } fragment F on Query { homeFeed { liveCursor } }`,
		"e": `query A { __typename } query B { __typename }`,
		"f": `query Vast { searchUsers(query: "a", first: 100) { edges { node { followers(first: 100) { edges { node { followers(first: 100) { edges { node { id } } } } } } } } } }`,
	}))
	for _, want := range []string{
		`7 of the manifest's 8`, `Other (id "old"): its id already stands for another text`, `Typo (id "a"): Cannot query field "nmae"`, `(id "b")`,
		`Join (id "c"): a partner can run no mutation`, `Home (id "d"): homeFeed needs an account`, `(id "e"): it has 2 operations`, `Vast (id "f"): The operation costs`,
	} {
		assert.Contains(t, problems, want)
	}
	assert.Equal(t, []string{"old"}, published())

	apollo := op.manifest(vars{"format": "apollo-persisted-query-manifest", "version": 1, "operations": []vars{
		{"id": "new", "name": "Find", "type": "query", "body": searchQuery},
	}})
	assert.Contains(t, op.do("publish", "acme", apollo), "1 added, 0 withdrawn, 2 in all")
	assert.Contains(t, op.do("publish", "acme", apollo), "0 added, 0 withdrawn, 2 in all")
	assert.Contains(t, op.do("publish", "acme", op.manifest(vars{"old": searchQuery, "x": searchQuery}), "--replace"), "2 added, 2 withdrawn, 2 in all")
	assert.Contains(t, op.refused("withdraw", "acme", "old", "new"), `no operation with the id "new"`)
	op.do("withdraw", "acme", "old")
	assert.Equal(t, []string{"x"}, published())
	assert.Contains(t, op.refused("create", "acme"), "already a partner called acme")
}

func TestASchemaCheckNamesWhatWouldBreak(t *testing.T) {
	t.Parallel()
	op := operator{t, testrig.Stores(t)}
	op.add("acme", vars{"1": profileQuery, "2": searchQuery})
	op.add("web", vars{"3": `query Me { me { ...Name } } fragment Name on User { displayName }`}, "--first-party")

	for _, file := range []string{"../../schema.graphqls", "../../graph/supergraph.graphqls"} {
		sdl, err := os.ReadFile(file)
		require.NoError(t, err)
		out, problems, err := command(t, op.stores, "schema", "check", op.file("\uFEFF"+string(sdl)))
		require.NoError(t, err, problems)
		assert.Contains(t, out, "none of the 3")

		changed := strings.NewReplacer("  email: String", "  mail: String", "  displayName: String!", "  displayName: String").Replace(string(sdl))
		out, _, err = command(t, op.stores, "schema", "check", op.file(changed))
		require.ErrorContains(t, err, "exit status 1")
		assert.Regexp(t, `^acme: Profile \(id "1"\): Cannot query field "email".*\nweb: Me \(id "3"\): User.displayName changes from String! to String\n$`, out)
	}
}

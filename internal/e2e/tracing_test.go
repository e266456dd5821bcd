package e2e

import (
	"bytes"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	proxysTrace  = "4bf92f3577b34da6a3ce929d0e0e4736"
	proxysParent = "00-" + proxysTrace + "-00f067aa0ba902b7-01"
)

// hopsOfAPost returns the spans that a post that mentions someone must have under the feed subgraph's.
func hopsOfAPost(subgraph string) []string {
	write := func(file string) string { return " > " + store(file+" write", "mongo commitTransaction") }
	return []string{
		subgraph + write("feed.db"),
		subgraph + " > process feed.fanout > " + store("feed.db write", "mongo update"),
		subgraph + " > process search.index",
		subgraph + " > process notifications.record" + write("notifications.db"),
		subgraph + " > process notifications.record > process notifications.push",
	}
}

func TestATraceFollowsAPostThroughOneProcess(t *testing.T) {
	t.Parallel()
	collector := testrig.NewCollector(t)
	site := testrig.Start(t, "--trace-endpoint", collector.URL+"/", "--trace-sample=1")
	handle, text := word(), word()
	author, reader := site.SignUp("author"), site.SignUp(handle)
	reader.Follow(author)
	site.Settle() // Or the post might join an earlier trace's batch for Solr.
	stream := reader.Listen(reader.LiveCursor(), "item { post { author { handle } } }")

	post := author.With("traceparent", proxysParent).Post(text + " @" + handle)
	stream.Next()
	reader.Subscribe(`{ me { id } }`).Next()
	reader.Do(`query($text: String!) { searchPosts(query: $text) { edges { cursor } } }`, vars{"text": text})
	reader.Fetch(http.MethodGet, "/readyz", nil)
	site.Settle()
	stream.Drop()
	site.Stop()

	paths := collector.Paths("")
	assert.Subset(t, paths, hopsOfAPost("POST /graphql > mutation createPost > subgraph feed"))
	assert.Contains(t, paths, "POST /graphql > mutation createPost > subgraph feed > process search.index > "+store("search.db write", "solr update"))
	assert.Contains(t, paths, "POST /graphql > mutation follow > subgraph social > process feed.streams")
	assert.Contains(t, paths, "query me > subgraph users", "an operation on a socket is a trace of its own")
	for _, path := range paths {
		assert.Regexp(t, "^(POST /graphql|query me)", path, "streams, probes and polling are not traced")
	}
	assert.Empty(t, collector.Paths(proxysTrace), "a client does not choose its trace")
	for _, personal := range []string{handle, text, post, author.ID, reader.ID, author.Token(), testrig.Password} {
		assert.NotContains(t, collector.Received.String(), personal)
	}
}

func TestATraceAndARequestIDFollowAPostAcrossProcesses(t *testing.T) {
	t.Parallel()
	collector, stores := testrig.NewCollector(t), testrig.Stores(t)
	// Nothing is traced unless the proxy says so.
	flags := []string{"--trace-endpoint", collector.URL + "/v1/traces", "--trace-sample=0", "--log-level=debug", "--log-format=json"}
	var gatewayLog, subgraphLog bytes.Buffer
	roles := strings.Join(subgraphNames(), ",") + store(",worker", "")
	subgraphs := binary(t).Spawn(testrig.Logging(t, &subgraphLog), slices.Concat([]string{"serve", "--roles", roles}, stores, flags)...)
	stopWorker := func() {}
	if stacktest.Enabled() {
		stopWorker = testrig.StartOn(t, stores, append(flags, "--roles=worker")...).Stop
	}
	routing := []string{"gateway", "--trusted-proxies=127.0.0.1/32", "--supergraph", filepath.Join(stacktest.Root(), "graph", "supergraph.graphqls")}
	for _, name := range subgraphNames() {
		routing = append(routing, "--subgraph", name+"="+subgraphs.URL+"/subgraphs/"+name)
	}
	gateway := binary(t).Spawn(testrig.Logging(t, &gatewayLog), append(routing, flags...)...)
	testrig.Until(t, "the stores are set up", func() bool {
		return subgraphs.Anonymous().Fetch(http.MethodGet, "/readyz", nil).Status == http.StatusOK
	})
	author, text := gateway.SignUp("author"), word()
	gateway.SignUp("reader")
	stream := author.Listen(author.LiveCursor(), "cursor")

	response := author.With("traceparent", proxysParent, "X-Request-Id", "from-the-proxy").Try(testrig.CreatePost, vars{"input": vars{"text": text + " @reader"}})
	author.Fetch(http.MethodGet, "/graphql?query="+text, nil)

	stream.Next()
	stream.Drop()
	assert.Equal(t, "from-the-proxy", response.Header.Get("X-Request-Id"))
	require.NoError(t, gateway.Stop())
	want := hopsOfAPost("? > POST /graphql > mutation createPost > subgraph feed > POST /subgraphs/feed")
	defer func() { assert.Subset(t, collector.Paths(proxysTrace), want) }()
	testrig.Until(t, "the trace is whole", func() bool {
		paths := collector.Paths(proxysTrace)
		return !slices.ContainsFunc(want, func(path string) bool { return !slices.Contains(paths, path) })
	})
	require.NoError(t, subgraphs.Stop())
	stopWorker()
	assert.Equal(t, collector.Paths(proxysTrace), collector.Paths(""))
	for route, log := range map[string]string{"/graphql": gatewayLog.String(), "/subgraphs/feed": subgraphLog.String()} {
		for line := range strings.Lines(log) {
			require.True(t, gjson.Valid(line), line)
		}
		line := gjson.Get(log, `..#(request_id=="from-the-proxy")`)
		assert.JSONEq(t, `["request", "POST", "`+route+`", 200, "`+proxysTrace+`"]`, line.Get("[msg,method,route,status,trace_id]").Raw)
		assert.NotContains(t, log, text)
	}
}

package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
	"tidings/subgraphs/notifications/push/pushtest"
)

func TestMetrics(t *testing.T) {
	t.Parallel()
	services := pushtest.Start(t)
	site := testrig.Start(t, append(services.Flags, "--admin-listen=127.0.0.1:0")...)
	author, reader := site.SignUp("author"), site.SignUp("reader")
	reader.Follow(author)
	site.Settle()
	phone := &pushed{Client: reader, services: services, service: "APNS"}
	phone.register(t)
	stream := reader.Listen(reader.LiveCursor(), "cursor")
	author.Post("@reader hello", vars{"mediaIds": []string{author.Upload(testrig.Photo(t, 64, 64))}})
	stream.Next()
	reader.Feed(10, "post { author { handle } }")
	reader.Refused(testrig.ToPost("like", "pst_none"))
	reader.Refused(`{ noSuchField }`)
	site.Settle()
	var metrics testrig.Metrics
	await := func(want float64, name string, labels ...string) {
		t.Helper()
		testrig.Until(t, name+" has its value", func() bool {
			metrics = site.Scrape()
			return metrics.Sum(name, labels...) == want
		})
	}
	await(1, "tidings_deliveries_total", "channel=apns", "result=delivered")

	t.Log("They count what has happened.")
	for series, want := range map[string]float64{
		"tidings_operations_total kind=mutation field=signUp code=OK":      2,
		"tidings_operations_total field=like code=NOT_FOUND":               1,
		"tidings_operations_refused_total code=GRAPHQL_VALIDATION_FAILED":  1,
		"tidings_operation_duration_seconds_count field=createPost":        1,
		"tidings_http_request_duration_seconds_count route=/media":         1,
		"tidings_connections transport=websocket":                          1,
		"tidings_subscriptions field=homeFeedEvents":                       1,
		"tidings_dependency_up name=" + store("feed.db", "mongo"):          1,
		"tidings_store_call_failures_total":                                0,
		"tidings_subgraph_fetch_failures_total":                            0,
		"tidings_queue_oldest_age_seconds stage=consumer name=feed.fanout": 0,
		"tidings_events_total consumer=feed.fanout outcome=retried":        0,
		"tidings_deliveries_total channel=fcm":                             0,
	} {
		parts := strings.Fields(series)
		assert.Equal(t, want, metrics.Sum(parts[0], parts[1:]...), series)
	}
	assert.Positive(t, metrics.Sum("tidings_event_lag_seconds_sum", "consumer=feed.fanout"))
	assert.Positive(t, metrics.Sum("tidings_cache_lookups_total", "kind=usr", "result=local"))
	assert.Subset(t, metrics.Of("tidings_store_call_duration_seconds_count").Values("store"),
		strings.Fields(store("users.db social.db media.db feed.db search.db notifications.db queue.db files", "mongo neo4j redis solr activemq s3")))

	t.Log("The dashboard, the alerts and the manual name only what there is.")
	for _, q := range monitoringQueries(t) {
		assert.Empty(t, q.unknown(metrics), q.Expr)
	}
	mistaken := promQuery{`sum by (stor) (rate(tidings_events_total{consumer=~"feed.fanout|gone", kind="x"}[1m])) / tiding`, "{{nom}}"}
	assert.ElementsMatch(t, []string{"stor", "gone", "kind", "x", "tiding", "nom"}, mistaken.unknown(metrics))
	manual := string(contract.Must(os.ReadFile(filepath.Join(stacktest.Root(), "docs", "monitoring.md")))(t))
	var own []string
	for _, name := range metrics.Values("__name__") {
		if strings.HasPrefix(name, "tidings_") && !strings.HasSuffix(name, "_bucket") && !strings.HasSuffix(name, "_sum") {
			own = append(own, strings.TrimSuffix(name, "_count"))
		}
	}
	assert.ElementsMatch(t, own, slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`tidings_\w+`).FindAllString(manual, -1)))))

	t.Log("Nothing that a caller makes up is a label.")
	madeUp := word()
	reader.Do(`query ` + madeUp + ` { ` + madeUp + `: me { id } }`)
	reader.Refused(`{ ` + madeUp + ` }`)
	reader.Request(vars{"documentId": madeUp})
	for _, path := range []string{"/graphql?", "/", "/media/", "/media/x/", "/uploads/", "/oauth/", "/account/"} {
		for _, method := range []string{http.MethodGet, http.MethodPost, madeUp} {
			reader.Fetch(method, path+madeUp, nil)
		}
	}
	assert.NotContains(t, string(site.Admin().Fetch(http.MethodGet, "/metrics", nil).Body), madeUp)

	t.Log("The gauges fall again.")
	await(1, "tidings_http_requests_total", "route=/graphql", "status=101")
	stream.Drop()
	await(0, "tidings_connections")
	await(0, "tidings_subscriptions")

	t.Log("Profiles are on the admin listener alone, and the flags on neither.")
	assert.Contains(t, string(site.Admin().Fetch(http.MethodGet, "/debug/pprof/goroutine?debug=1", nil).Body), "events.Relay")
	assert.Equal(t, http.StatusNotFound, site.Admin().Fetch(http.MethodGet, "/debug/pprof/cmdline", nil).Status)
	for _, path := range []string{"/metrics", "/debug/pprof/"} {
		assert.Equal(t, http.StatusNotFound, reader.Fetch(http.MethodGet, path, nil).Status, path)
	}
}

// promQuery is a PromQL expression, and the text in which its labels are shown.
type promQuery struct{ Expr, Shown string }

func monitoringQueries(t *testing.T) (queries []promQuery) {
	read := func(name string) []byte {
		return contract.Must(os.ReadFile(filepath.Join(stacktest.Root(), "deploy", "monitoring", name)))(t)
	}
	dashboard := read("dashboard.json")
	require.True(t, gjson.ValidBytes(dashboard))
	for _, target := range gjson.GetBytes(dashboard, "panels.#.targets|@flatten").Array() {
		queries = append(queries, promQuery{target.Get("expr").Str, target.Get("legendFormat").Str})
	}
	require.NotEmpty(t, queries)
	queries = append(queries, promQuery{Expr: gjson.GetBytes(dashboard, `templating.list.#(name=="job").query`).Str})
	var alerts struct {
		Groups []struct {
			Rules []struct {
				Expr        string
				Annotations struct{ Summary string }
			}
		}
	}
	require.NoError(t, yaml.Unmarshal(read("alerts.yml"), &alerts))
	for _, group := range alerts.Groups {
		require.NotEmpty(t, group.Rules)
		for _, rule := range group.Rules {
			queries = append(queries, promQuery{rule.Expr, rule.Annotations.Summary})
		}
	}
	return queries
}

// unknown returns the metrics, labels and values in the query that a site does not have.
func (q promQuery) unknown(metrics testrig.Metrics) (unknown []string) {
	// Prometheus adds these itself.
	added := []string{"up", "job", "instance"}
	check := func(name string, exists bool) {
		if !exists && !slices.Contains(added, name) && !slices.Contains(unknown, name) {
			unknown = append(unknown, name)
		}
	}
	grouping := regexp.MustCompile(`\w+ by \(([^)]*)\)`)
	var labels []string
	for _, list := range slices.Concat(grouping.FindAllStringSubmatch(q.Expr, -1), regexp.MustCompile(`(?:\{\{|\$labels\.)(\w+)`).FindAllStringSubmatch(q.Shown, -1)) {
		labels = append(labels, strings.Split(list[1], ", ")...)
	}
	// Without groupings, functions and ranges, every name that is left is a metric's.
	selectors := regexp.MustCompile(`\w+\(|\[[^]]*]`).ReplaceAllString(grouping.ReplaceAllString(q.Expr, ""), " ")
	for _, selector := range regexp.MustCompile(`([a-zA-Z_]\w*)(?:\{([^}]*)})?`).FindAllStringSubmatch(selectors, -1) {
		samples := metrics.Of(selector[1])
		check(selector[1], len(samples) > 0)
		for _, label := range labels {
			check(label, len(samples.Values(label)) > 0)
		}
		for _, matcher := range regexp.MustCompile(`(\w+)(=~?)?[!=~]*"([^"]*)"`).FindAllStringSubmatch(selector[2], -1) {
			values := samples.Values(matcher[1])
			check(matcher[1], len(values) > 0)
			if matcher[2] != "" && !slices.Contains([]string{"job", "code", "status"}, matcher[1]) { // A sound site shows no errors.
				for value := range strings.SplitSeq(matcher[3], "|") {
					check(value, slices.Contains(values, value))
				}
			}
		}
	}
	return unknown
}

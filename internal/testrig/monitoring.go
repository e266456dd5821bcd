package testrig

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	otlp "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
)

// transcript keeps what a site prints.
type transcript struct {
	mu   sync.Mutex
	text []byte
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	return len(p), nil
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

// Admin returns a client of the listener that --admin-listen has opened.
func (s *Site) Admin() *Client {
	s.t.Helper()
	Until(s.t, "the site serves", func() bool { return strings.Contains(s.printed.String(), "Tidings is serving") })
	printed := regexp.MustCompile(`Metrics are at (\S+)/metrics`).FindStringSubmatch(s.printed.String())
	require.NotNil(s.t, printed, "the site has no admin listener")
	admin := newEndpoint(s.t)
	admin.URL = printed[1]
	return admin.Anonymous()
}

// Metrics is the samples of one scrape.
type Metrics model.Vector

// Scrape reads the site's metrics as Prometheus would.
func (s *Site) Scrape() Metrics {
	s.t.Helper()
	return s.Admin().Scrape()
}

// Scrape reads the metrics, as a client of an admin listener.
func (c *Client) Scrape() Metrics {
	c.t.Helper()
	response := c.Fetch(http.MethodGet, "/metrics", nil)
	require.Equal(c.t, http.StatusOK, response.Status)
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(response.Body))
	require.NoError(c.t, err)
	var all Metrics
	for _, family := range families {
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		require.NoError(c.t, err)
		all = append(all, samples...)
	}
	return all
}

// Of returns the samples of a metric that have the labels, given as NAME=VALUE.
func (m Metrics) Of(name string, labels ...string) Metrics {
	return slices.DeleteFunc(slices.Clone(m), func(sample *model.Sample) bool {
		return string(sample.Metric[model.MetricNameLabel]) != name || slices.ContainsFunc(labels, func(pair string) bool {
			label, value, _ := strings.Cut(pair, "=")
			return string(sample.Metric[model.LabelName(label)]) != value
		})
	})
}

// Values returns the values that the samples have for a label, once each and in order.
func (m Metrics) Values(label string) (values []string) {
	for _, sample := range m {
		if value, ok := sample.Metric[model.LabelName(label)]; ok {
			values = append(values, string(value))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Sum adds up the samples that Of returns.
func (m Metrics) Sum(name string, labels ...string) (sum float64) {
	for _, sample := range m.Of(name, labels...) {
		sum += float64(sample.Value)
	}
	return sum
}

// Collector takes traces by OTLP/HTTP, on loopback.
type Collector struct {
	URL string
	// Received has every byte that has been sent.
	Received transcript

	mu    sync.Mutex
	spans map[string]span // By their own ID.
}

type span struct{ trace, parent, name string }

// NewCollector returns a Collector that lasts as long as the test.
func NewCollector(t testing.TB) *Collector {
	c := &Collector{spans: map[string]span{}}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var request otlp.ExportTraceServiceRequest
		body, err := io.ReadAll(io.TeeReader(r.Body, &c.Received))
		if assert.NoError(t, err) && assert.Equal(t, "/v1/traces", r.URL.Path) && assert.NoError(t, proto.Unmarshal(body, &request)) {
			c.add(&request)
		}
	}))
	t.Cleanup(server.Close)
	c.URL = server.URL
	return c
}

func (c *Collector) add(request *otlp.ExportTraceServiceRequest) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, process := range request.GetResourceSpans() {
		for _, scope := range process.GetScopeSpans() {
			for _, s := range scope.GetSpans() {
				c.spans[string(s.GetSpanId())] = span{hex.EncodeToString(s.GetTraceId()), string(s.GetParentSpanId()), s.GetName()}
			}
		}
	}
}

// Paths returns each span as the names from its trace's root down to its own, joined by " > ". A
// parent that has not been sent is "?". Given a trace's ID, it returns only that one's.
func (c *Collector) Paths(trace string) (paths []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var pathOf func(span) string
	pathOf = func(s span) string {
		switch parent, sent := c.spans[s.parent]; {
		case s.parent == "":
			return s.name
		case !sent || parent.trace != s.trace:
			return "? > " + s.name
		default:
			return pathOf(parent) + " > " + s.name
		}
	}
	for _, s := range c.spans {
		if trace == "" || s.trace == trace {
			paths = append(paths, pathOf(s))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

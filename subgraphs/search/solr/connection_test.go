package solr_test

import (
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/stacktest"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/solr"
)

func host(t *testing.T, cfg config.Config) string {
	return contract.Must(url.Parse(cfg.Solr.URLs[0]))(t).Host
}

func assertDown(t *testing.T, err error) {
	t.Helper()
	assert.True(t, fault.Is(err, fault.Unavailable), "got %v", err)
}

func TestTLSAndLogin(t *testing.T) {
	cfg := stacktest.Config(t)
	login := config.Login{Username: "tidings", Password: "a secret"}
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host(t, cfg)})
	front := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if username, password, _ := r.BasicAuth(); username != login.Username || password != login.Password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	certificate := contract.Must(tls.LoadX509KeyPair(stacktest.Path("tls/server.crt"), stacktest.Path("tls/server.key")))(t)
	front.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
	front.StartTLS()
	t.Cleanup(front.Close)
	cfg.Solr.URLs, cfg.Solr.Login, cfg.Solr.TLS = []string{front.URL + "/solr"}, login, stacktest.TLS()

	index := open(t, cfg)
	require.NoError(t, index.PutPosts(t.Context(), post("pst_1", 1, "fox")))
	awaitPosts(t, index, "fox", "pst_1")

	cfg.Solr.Password = "mistyped"
	assert.ErrorContains(t, connect(t, cfg).Ping(t.Context()), "401")
	cfg.Solr.TLS = config.TLS{Enabled: true}
	assert.ErrorContains(t, connect(t, cfg).Ping(t.Context()), "certificate")
}

func TestFailover(t *testing.T) {
	cfg := stacktest.Config(t)
	first, second := stacktest.NewValve(t, host(t, cfg)), stacktest.NewValve(t, host(t, cfg))
	first.Shut()
	cfg.Solr.URLs = []string{"http://" + first.Address + "/solr", "http://" + second.Address + "/solr/"}
	index := open(t, cfg)
	require.NoError(t, index.PutPosts(t.Context(), post("pst_1", 1, "fox")))

	second.Shut()
	first.Open()

	require.NoError(t, index.PutPosts(t.Context(), post("pst_2", 1, "fox")))
	awaitPosts(t, index, "fox", "pst_2", "pst_1")
}

func TestAnOutageLosesNothing(t *testing.T) {
	cfg := stacktest.Config(t)
	valve := stacktest.NewValve(t, host(t, cfg))
	cfg.Solr.URLs = []string{"http://" + valve.Address + "/solr"}
	running := open(t, cfg)
	require.NoError(t, running.PutPosts(t.Context(), post("pst_1", 1, "fox")))

	valve.Shut()

	starting := connect(t, cfg)
	for _, index := range []*solr.Index{running, starting} {
		assertDown(t, index.Ping(t.Context()))
		assertDown(t, index.PutPosts(t.Context(), post("pst_2", 1, "fox")))
		_, err := index.FindPosts(t.Context(), word("fox"))
		assertDown(t, err)
		_, err = index.FindProfiles(t.Context(), search.ProfileQuery{Limit: 1})
		assertDown(t, err)
	}

	valve.Open()

	require.NoError(t, starting.PutPosts(t.Context(), post("pst_2", 1, "fox")))
	awaitPosts(t, running, "fox", "pst_2", "pst_1")
}

func TestUnusableSettingsAreRefused(t *testing.T) {
	for want, settings := range map[string]config.Solr{
		"at least one URL":      {Shards: 2, Replicas: 1},
		"must look like":        {Shards: 2, Replicas: 1, URLs: []string{"localhost:8993"}},
		"must start with https": {Shards: 2, Replicas: 1, URLs: []string{"http://localhost:8993/solr"}, TLS: config.TLS{Enabled: true}},
		"must be at least 1":    {Replicas: 1, URLs: []string{"http://localhost:8993/solr"}},
	} {
		_, err := solr.Open(settings, "site", nil)
		assert.ErrorContains(t, err, want)
	}
}

package neo4j

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/stacktest"
	"tidings/subgraphs/social"
)

func valveTo(t *testing.T, cfg config.Config) *stacktest.Valve {
	return stacktest.NewValve(t, strings.TrimPrefix(cfg.Neo4j.URIs[0], "neo4j://"))
}

func assertUnavailable(t *testing.T, err error) {
	t.Helper()
	assert.True(t, fault.Is(err, fault.Unavailable), err)
}

func TestTLS(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	cfg.Neo4j.TLS = stacktest.TLS()
	store := open(t, cfg)
	follow(t, store, id.NewSource(time.Now), "a", "b")
	assert.Equal(t, []id.ID{"b"}, contract.Must(store.MostFollowed(t.Context(), 1))(t))

	cfg.Neo4j.TLS = config.TLS{Enabled: true}
	assert.ErrorContains(t, connect(t, cfg).Ping(t.Context()), "unknown authority")
}

func TestAWrongPasswordIsRefused(t *testing.T) {
	t.Parallel()
	cfg := stacktest.Config(t)
	cfg.Neo4j.Password = "wrong"
	err := connect(t, cfg).Ping(t.Context())
	assertUnavailable(t, err)
	assert.ErrorContains(t, err, "Unauthorized")
}

func TestFailover(t *testing.T) {
	t.Parallel()
	cfg, ids := stacktest.Config(t), id.NewSource(time.Now)
	first, second := valveTo(t, cfg), valveTo(t, cfg)
	cfg.Neo4j.URIs = []string{"neo4j://" + first.Address, "neo4j://" + second.Address}
	store := open(t, cfg)

	first.Shut()
	follow(t, store, ids, "a", "z")
	first.Open()
	second.Shut()
	follow(t, store, ids, "b", "z")

	assert.Equal(t, social.Counts{Followers: 2}, contract.Must(store.Counts(t.Context(), []id.ID{"z"}))(t)["z"])
}

func TestAnOutageIsUnavailableAndPasses(t *testing.T) {
	t.Parallel()
	ctx, cfg := t.Context(), stacktest.Config(t)
	valve := valveTo(t, cfg)
	cfg.Neo4j.URIs = []string{"neo4j://" + valve.Address}
	valve.Shut()
	store := open(t, cfg)
	assertUnavailable(t, store.Ping(ctx))
	valve.Open()
	follow(t, store, id.NewSource(time.Now), "a", "b")

	valve.Shut()
	_, err := store.Relations(ctx, "a", []id.ID{"b"}, time.Now())
	assertUnavailable(t, err)
	assertUnavailable(t, store.Block(ctx, social.Edge{From: "b", To: "a"}, social.BlockEvents{}))

	valve.Open()
	assert.True(t, contract.Must(store.Relations(ctx, "a", []id.ID{"b"}, time.Now()))(t)["b"].Following)
}

func TestASilentServerIsUnavailable(t *testing.T) {
	t.Parallel()
	silent := contract.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer silent.Close()
	cfg := config.Config{Site: "site", Neo4j: config.Neo4j{URIs: []string{"neo4j://" + silent.Addr().String()}}}
	assertUnavailable(t, connect(t, cfg).Ping(t.Context()))
}

func TestBadAddressesAreNamed(t *testing.T) {
	for _, uris := range [][]string{nil, {"127.0.0.1:7787"}, {"http://127.0.0.1:7787"}} {
		_, err := Open(config.Neo4j{URIs: uris}, "site", nil)
		require.ErrorContains(t, err, "--neo4j-uris", uris)
	}
}

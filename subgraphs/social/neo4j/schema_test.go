package neo4j

import (
	"context"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
)

func TestProcessesSetUpAtOnce(t *testing.T) {
	ctx, cfg := t.Context(), stacktest.Config(t)
	store := open(t, cfg)
	// Other sites are using the real schema, so the race is for a copy under other names.
	rename := strings.NewReplacer(":", ":"+cfg.Site, "tidings", cfg.Site)
	var rules []rule
	for _, r := range schema() {
		r = rule{r.kind, rename.Replace(r.name), rename.Replace(r.definition)}
		rules = append(rules, r)
		t.Cleanup(func() {
			contract.Must(store.client.query(context.WithoutCancel(ctx), bulkTimeout, "DROP "+r.kind+" "+r.name+" IF EXISTS", nil))(t)
		})
	}

	var processes sync.WaitGroup
	for range 4 {
		process := connect(t, cfg)
		processes.Go(func() {
			assert.NoError(t, process.setUp(ctx, rules))
			assert.NoError(t, process.Ping(ctx))
		})
	}
	processes.Wait()

	assert.Len(t, contract.Must(store.query(ctx, "SHOW INDEXES WHERE name STARTS WITH $site AND state = 'ONLINE'", nil))(t), len(rules))
	assert.Len(t, contract.Must(store.query(ctx, "MATCH (s:Site {site: $site}) RETURN s.format", nil))(t), 1)
}

func TestALaterFormatIsRefused(t *testing.T) {
	cfg := stacktest.Config(t)
	contract.Must(open(t, cfg).query(t.Context(), "MATCH (s:Site {site: $site}) SET s.format = 99", nil))(t)
	require.ErrorContains(t, connect(t, cfg).Ping(t.Context()), "has format 99")
}

func TestASiteThatExistsGetsANewIndex(t *testing.T) {
	ctx, cfg := t.Context(), stacktest.Config(t)
	store := open(t, cfg)
	require.NoError(t, store.Ping(ctx))
	added := rule{"INDEX", cfg.Site + "_added", "FOR (n:" + cfg.Site + "Added) ON (n.id)"}
	t.Cleanup(func() {
		contract.Must(store.client.query(context.WithoutCancel(ctx), bulkTimeout, "DROP INDEX "+added.name+" IF EXISTS", nil))(t)
	})

	require.NoError(t, connect(t, cfg).setUp(ctx, append(schema(), added)))

	assert.Len(t, contract.Must(store.query(ctx, "SHOW INDEXES WHERE name STARTS WITH $site AND state = 'ONLINE'", nil))(t), 1)
}

package solr

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/stacktest"
	"tidings/subgraphs/search"
)

// One test has both, because making a collection is slow.
func TestProcessesSetUpTogetherAndNeedEveryShard(t *testing.T) {
	cfg := stacktest.Config(t)
	name := cfg.Site
	indexes := make([]*Index, 4)
	for i := range indexes {
		indexes[i] = contract.Must(Open(cfg.Solr, cfg.Site, nil))(t)
		indexes[i].documents = newCollection(indexes[i].client, cfg.Solr, name, "documents.xml")
	}
	admin := func(api string, params url.Values) {
		_, err := indexes[0].client.call(context.WithoutCancel(t.Context()), form("admin/"+api, params, adminTimeout))
		assert.NoError(t, err)
	}
	t.Cleanup(func() {
		admin("collections", url.Values{"action": {"DELETE"}, "name": {name}})
		admin("configs", url.Values{"action": {"DELETE"}, "name": {name}})
	})

	var starting sync.WaitGroup
	for _, index := range indexes {
		starting.Go(func() { assert.NoError(t, index.Ping(t.Context())) })
	}
	starting.Wait()
	index, query := indexes[0], search.ProfileQuery{Limit: 1}
	require.NoError(t, index.PutProfiles(t.Context(), []search.ProfileDocument{{ID: "usr_1", Version: 1, Handle: "fox"}}))
	require.NoError(t, index.Refresh(t.Context()))
	assert.Len(t, contract.Must(index.FindProfiles(t.Context(), query))(t), 1)

	admin("cores", url.Values{"action": {"UNLOAD"}, "core": {coreOf(t, cfg.Solr.URLs[0], name)}, "deleteInstanceDir": {"true"}})

	_, err := index.FindProfiles(t.Context(), query)
	assert.True(t, fault.Is(err, fault.Unavailable), "got %v", err)
	assert.True(t, fault.Is(index.Ping(t.Context()), fault.Unavailable))
}

// coreOf returns the name of one of a collection's cores.
func coreOf(t *testing.T, node, collection string) string {
	response, err := http.Get(node + "/admin/cores?action=STATUS&indexInfo=false")
	require.NoError(t, err)
	defer response.Body.Close()
	core := regexp.MustCompile(collection + `_shard\d+_replica_n\d+`).Find(contract.Must(io.ReadAll(response.Body))(t))
	require.NotEmpty(t, core)
	return string(core)
}

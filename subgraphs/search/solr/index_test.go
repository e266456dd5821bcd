package solr_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/stacktest"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/solr"
	"tidings/subgraphs/search/solr/solrtest"
	"tidings/subgraphs/search/storetest"
)

// patience bounds every wait. It is not a measure of speed.
const patience = time.Minute

func connect(t testing.TB, cfg config.Config) *solr.Index {
	t.Helper()
	index := contract.Must(solr.Open(cfg.Solr, cfg.Site, nil))(t)
	t.Cleanup(func() { assert.NoError(t, index.Close()) })
	return index
}

// open returns an index that is ready, and whose documents go when the test ends.
func open(t testing.TB, cfg config.Config) *solr.Index {
	t.Helper()
	index := connect(t, cfg)
	require.NoError(t, index.Ping(t.Context()))
	t.Cleanup(func() { assert.NoError(t, index.Drop(context.WithoutCancel(t.Context()))) })
	return index
}

func post(of id.ID, version int64, terms ...string) []search.PostDocument {
	return []search.PostDocument{{ID: of, AuthorID: "usr_author", Version: version, Terms: terms}}
}

func word(term string) search.PostQuery {
	return search.PostQuery{Phrases: []search.Phrase{{term}}, Limit: 100}
}

func awaitPosts(t *testing.T, index search.Index, term string, want ...id.ID) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		found, err := index.FindPosts(t.Context(), word(term))
		assert.NoError(c, err)
		assert.Equal(c, want, found)
	}, patience, 50*time.Millisecond)
}

func TestContract(t *testing.T) {
	storetest.RunIndex(t, func(t *testing.T) search.Index { return solrtest.Open(t) })
}

func TestSitesAreApart(t *testing.T) {
	a, b := open(t, stacktest.Config(t)), open(t, stacktest.Config(t))
	require.NoError(t, a.PutPosts(t.Context(), post("pst_1", 2, "fox")))
	require.NoError(t, b.PutPosts(t.Context(), append(post("pst_1", 1, "owl"), post("pst_2", 1, "fox")...)))
	awaitPosts(t, a, "fox", "pst_1")
	awaitPosts(t, b, "owl", "pst_1")

	require.NoError(t, a.Drop(t.Context()))

	awaitPosts(t, a, "fox")
	awaitPosts(t, b, "fox", "pst_2")
}

func TestValuesAreNeverSyntax(t *testing.T) {
	index := solrtest.Open(t)
	require.NoError(t, index.PutPosts(t.Context(), post("pst_1", 1, "fox")))
	require.NoError(t, index.PutProfiles(t.Context(), []search.ProfileDocument{{ID: "usr_1", Version: 1, Handle: "fox"}}))
	require.NoError(t, index.PutUses(t.Context(), []search.Use{{Key: "pst_1", ActorID: "usr_1", PostID: "pst_1", Subjects: []string{"fox"}}}))
	for _, typed := range []string{"*", "*:*", "f*", "fox OR owl", `"`, `'}`, `\`, "{!lucene}*:*", "${q}", "${missing:fox}", "$q"} {
		assert.Empty(t, contract.Must(index.FindPosts(t.Context(), word(typed)))(t), typed)
		assert.Empty(t, contract.Must(index.FindPosts(t.Context(), search.PostQuery{Tags: []string{typed}, Before: id.ID(typed), Limit: 1}))(t), typed)
		assert.Empty(t, contract.Must(index.FindProfiles(t.Context(), search.ProfileQuery{HandlePrefix: typed, AfterHandle: typed, Limit: 1}))(t), typed)
		assert.Empty(t, contract.Must(index.Tally(t.Context(), search.TallyQuery{Prefix: typed, Limit: 1}))(t), typed)
		assert.Len(t, contract.Must(index.FindPosts(t.Context(), search.PostQuery{NotTags: []string{typed}, Limit: 1}))(t), 1, typed)
		assert.Len(t, contract.Must(index.FindProfiles(t.Context(), search.ProfileQuery{NotHandlePrefix: typed, Limit: 1}))(t), 1, typed)
	}
}

func TestTheHighestOfRacingVersionsStands(t *testing.T) {
	cfg := stacktest.Config(t)
	indexes := []*solr.Index{open(t, cfg), open(t, cfg)}
	var handlers sync.WaitGroup
	for version := range int64(16) {
		term := map[bool]string{true: "last", false: "earlier"}[version == 15]
		handlers.Go(func() { assert.NoError(t, indexes[version%2].PutPosts(t.Context(), post("pst_1", version, term))) })
	}
	handlers.Wait()
	require.NoError(t, indexes[0].Refresh(t.Context()))
	awaitPosts(t, indexes[0], "last", "pst_1")
}

func BenchmarkPut(b *testing.B) {
	index, ids := open(b, stacktest.Config(b)), id.NewSource(time.Now)
	b.SetParallelism(8)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			assert.NoError(b, index.PutPosts(b.Context(), post(ids.New(id.Post), 1, "the", "quick", "brown", "fox")))
		}
	})
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "puts/s")
}

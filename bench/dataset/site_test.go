package dataset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/bench/dataset"
	"tidings/bench/workload"
	"tidings/internal/control"
	"tidings/internal/edgelist"
	"tidings/internal/testrig"
)

func ring() dataset.Recipe {
	const accounts = 20
	graph := new(edgelist.Graph)
	for node := range uint64(accounts) {
		graph.Nodes, graph.Edges = append(graph.Nodes, node), append(graph.Edges, edgelist.Edge{From: node, To: (node + 1) % accounts})
	}
	return dataset.Recipe{Graph: graph, Sentences: []dataset.Sentence{{Language: "en", Text: "A sentence."}}, Posts: 540}
}

func TestALoadedSiteNeedsNoRepairAndServesTheMix(t *testing.T) {
	flags := testrig.Stores(t)
	first := dataset.Fill(t, flags, ring)
	seed := first.NewSeed(t)
	data := dataset.Fill(t, flags, func() dataset.Recipe {
		t.Error("the site was built again")
		return ring()
	})
	assert.Equal(t, first.Fans, data.Fans)
	assert.NotEqual(t, seed, data.NewSeed(t))

	site, mix := testrig.StartOn(t, data.Flags), data.Mix(t, 10, 0.3)
	reader := site.Anonymous().With("Authorization", "Bearer "+mix.Viewers[0].Token)
	feeds := func() (items []string) {
		for _, opening := range []string{"homeFeed(", "publicFeed("} {
			for _, item := range reader.FeedOf(opening, 100, "sortKey") {
				items = append(items, item.Raw)
			}
		}
		return items
	}
	loaded := feeds()
	assert.Greater(t, len(loaded), 500)
	assert.Equal(t, "Mended 0 counts of posts, and the counts of 0 accounts.", site.Run(control.Task{Job: "recount"}))
	site.Run(control.Task{Job: "timelines"})
	assert.Equal(t, loaded, feeds())

	client := workload.NewClient(site.URL)
	defer client.Close()
	require.NoError(t, workload.Burst{Requests: 30, Seed: seed}.Run(t.Context(), mix.On(client)).Err())
}

package evaluation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/edgelist"
	"tidings/internal/fault"
)

func read(t *testing.T, lines string, undirected bool) *edgelist.Graph {
	return contract.Must(edgelist.Read(strings.NewReader(lines), undirected))(t)
}

// cliques has 1,000 pairs, in 100 groups of 5 whose numbers have gaps.
func cliques(t *testing.T) *edgelist.Graph {
	var lines strings.Builder
	for a := range 500 {
		for b := a - a%5; b < a; b++ {
			fmt.Fprintln(&lines, 3*a, 3*b)
		}
	}
	return read(t, lines.String(), true)
}

func quietly(int, int) {}

func TestAPairIsHiddenInBothDirectionsFromEveryMethod(t *testing.T) {
	s := hide(cliques(t), 0.1, rand.New(rand.NewPCG(1, 0)))
	assert.Equal(t, 200, s.hiddenEdges)
	for from, hidden := range s.hidden {
		assert.Len(t, slices.Concat(hidden, s.following[from]), 4)
		for _, to := range hidden {
			assert.Contains(t, s.hidden[to], from)
			assert.NotContains(t, slices.Concat(s.following[from], s.followers[from]), to)
		}
	}
}

func TestTheBaselinesAreTheTextbooks(t *testing.T) {
	// 0 reaches 4 through one neighbour of degree 2, and 5 through two of degree 5.
	s := hide(read(t, "0 1\n0 2\n0 3\n1 4\n2 5\n3 5\n2 6\n2 7\n2 8\n3 9\n3 10\n3 11\n12 13", true), 0, rand.New(rand.NewPCG(1, 0)))
	require.Len(t, s.readings(), 1)
	assert.InDelta(t, 1/math.Log(5), adamicAdar(5), 1e-12)
	assert.Equal(t, []int{4, 5, 6, 7, 8, 9, 10, 11, 12, 13}, s.commonNeighbours(s.readings()[0], resourceAllocation)(0))
	assert.Equal(t, []int{5, 4}, s.commonNeighbours(s.readings()[0], func(int) float64 { return 1 })(0)[:2])
	assert.Equal(t, []int{2, 3, 0, 1, 5}, s.fill(12, nil)[:5])

	s.hidden[0] = []int{4, 5, 6, 13}
	assert.InDelta(t, 0.25, s.recall(0, []int{7, 5}), 0)
	assert.Len(t, hide(read(t, "0 1\n1 2", false), 0, rand.New(rand.NewPCG(1, 0))).readings(), 4)
}

func TestARunFindsWhatIsPlainToSeeAndRepeats(t *testing.T) {
	graph, tested := cliques(t), 0
	result := contract.Must(Run(t.Context(), graph, Options{Seed: 1, Hide: 0.1, Sample: 120}, func(done, _ int) { tested = done }))(t)
	assert.Equal(t, 120, tested)
	assert.Greater(t, result.Ours.Recall, 0.95)
	assert.Less(t, result.Baselines[0].Recall, 0.1)
	assert.Regexp(t, `(?s)Hid 200 of 2000 follows, and tested 120 accounts.*most-followed.*adamic-adar +\d.*resource-allocation +\d.*tidings.*%$`, result.String())
	assert.Equal(t, result, contract.Must(Run(t.Context(), graph, Options{Seed: 1, Hide: 0.1, Sample: 120}, quietly))(t))

	for _, options := range []Options{{Hide: 0}, {Hide: 10}, {Hide: math.NaN()}, {Hide: 1e-9}, {Hide: 0.1, Sample: -1}} {
		_, err := Run(t.Context(), graph, options, quietly)
		require.Error(t, err)
		assert.Equal(t, fault.BadUserInput, fault.Public(err).Code)
	}
}

func TestTheRecommenderBeatsEveryBaselineOnRealGraphs(t *testing.T) {
	dir := os.Getenv("TIDINGS_TESTDATA")
	if dir == "" {
		t.Skip("set TIDINGS_TESTDATA to a folder that holds graph/facebook_combined.txt.gz and graph/soc-Slashdot0902.txt.gz")
	}
	for _, data := range []struct {
		name       string
		undirected bool
		sample     int
		margin     float64
	}{{"facebook_combined", true, 0, 0.02}, {"soc-Slashdot0902", false, 2000, 0.05}} {
		file := contract.Must(os.DirFS(dir).Open("graph/" + data.name + ".txt.gz"))(t)
		graph := contract.Must(edgelist.Read(file, data.undirected))(t)
		require.NoError(t, file.Close())
		result := contract.Must(Run(t.Context(), graph, Options{Seed: 11, Hide: 0.1, Sample: data.sample}, quietly))(t)
		t.Log(data.name, result)
		assert.GreaterOrEqual(t, result.Margin(), data.margin, data.name)
	}
}

package dataset

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"tidings/internal/contract"
	"tidings/internal/edgelist"
	"tidings/internal/testrig"
)

const fullPosts = 1_000_000

// Slashdot returns the recipe of one part in so many of the whole data set, or skips the test.
func Slashdot(t testing.TB, parts int) Recipe {
	file := contract.Must(os.Open(testrig.Sample(t, "graph/soc-Slashdot0902.txt.gz")))(t)
	defer file.Close()
	return Recipe{Graph: shrink(contract.Must(edgelist.Read(file, false))(t), uint64(parts)), Sentences: sentences(t), Posts: fullPosts / parts}
}

func sentences(t testing.TB) (all []Sentence) {
	for line := range strings.Lines(string(contract.Must(os.ReadFile(testrig.Sample(t, "text/sentences.tsv")))(t))) {
		// One with a hashtag or a mention would need more than its text stored.
		if language, text, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok && !strings.ContainsAny(text, "#@＃＠") {
			all = append(all, Sentence{language, text})
		}
	}
	return all
}

// shrink keeps one node in so many, with all that it follows folded onto the nodes that are kept. So an account
// follows as many as before. The edges among a subset of the nodes would be far fewer for each.
func shrink(graph *edgelist.Graph, parts uint64) *edgelist.Graph {
	small, size := new(edgelist.Graph), slices.Max(graph.Nodes)/parts+1
	for node := range size {
		small.Nodes = append(small.Nodes, node)
	}
	for _, edge := range graph.Edges {
		if from, to := edge.From/parts, edge.To%size; edge.From%parts == 0 && from != to {
			small.Edges = append(small.Edges, edgelist.Edge{From: from, To: to})
		}
	}
	slices.SortFunc(small.Edges, func(a, b edgelist.Edge) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	small.Edges = slices.Compact(small.Edges)
	return small
}

package bench

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/solr/solrtest"
	"tidings/subgraphs/search/sqlite"
)

// BenchmarkSearchable has four authors post in turn with searching for what they wrote. It compares the
// longest and the median wait, from the acknowledgement, with the two seconds allowed.
func BenchmarkSearchable(b *testing.B) {
	const authors, posts, allowed = 4, 50, 2 * time.Second
	site := testrig.Start(b)
	clients := make([]*testrig.Client, authors)
	for i := range clients {
		clients[i] = site.SignUp(fmt.Sprint("author", i))
	}
	site.Settle()
	var waits []time.Duration
	for b.Loop() {
		round := make([]time.Duration, authors*posts)
		var writers errgroup.Group
		for a, author := range clients {
			writers.Go(func() (err error) {
				for i := a * posts; i < (a+1)*posts && err == nil; i++ {
					round[i], err = awaitFound(author, fmt.Sprint("word", len(waits)+i))
				}
				return err
			})
		}
		require.NoError(b, writers.Wait())
		waits = append(waits, round...)
	}
	slices.Sort(waits)
	report(b, "longest/allowed", float64(waits[len(waits)-1])/float64(allowed))
	report(b, "median/allowed", float64(waits[len(waits)/2])/float64(allowed))
}

func awaitFound(author *testrig.Client, word string) (time.Duration, error) {
	if _, err := author.Call(testrig.CreatePost, testrig.Vars{"input": testrig.Vars{"text": word}}); err != nil {
		return 0, err
	}
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		found, err := author.Call(`query($q: String!) { searchPosts(query: $q) { edges { node { text } } } }`, testrig.Vars{"q": word})
		if err != nil || found.Get("data.searchPosts.edges.0.node.text").Str == word {
			return time.Since(start), err
		}
	}
	return 0, fmt.Errorf("%s was never found", word)
}

// BenchmarkSearchScale compares the index's time for a page among 100,000 posts, and among 10,000.
func BenchmarkSearchScale(b *testing.B) {
	small, large := filledIndex(b, 10_000), filledIndex(b, 100_000)
	for name, query := range map[string]search.PostQuery{
		"word":     {Phrases: []search.Phrase{{"w0"}}},
		"words":    {Phrases: []search.Phrase{{"w1"}, {"w20"}}},
		"phrase":   {Phrases: []search.Phrase{{"w0", "w1"}}},
		"excluded": {Phrases: []search.Phrase{{"w1"}}, NotPhrases: []search.Phrase{{"w0"}}},
		"from":     {Phrases: []search.Phrase{{"w0"}}, Authors: []id.ID{"usr_7"}},
	} {
		b.Run(name, func(b *testing.B) {
			query.Limit = 20
			find := func(index search.Index) time.Duration {
				start := time.Now()
				require.Len(b, contract.Must(index.FindPosts(b.Context(), query))(b), query.Limit)
				return time.Since(start)
			}
			var few, many time.Duration
			for b.Loop() {
				few, many = few+find(small), many+find(large)
			}
			report(b, "100000-posts/10000-posts", float64(many)/float64(few))
		})
	}
}

// filledIndex holds posts of 15 words in Zipf's proportions, 100 from each author.
func filledIndex(b *testing.B, posts int) (index search.Index) {
	if stacktest.Enabled() {
		solr := solrtest.Open(b).Index // Without a commit before each read.
		defer func() { require.NoError(b, solr.Refresh(b.Context())) }()
		index = solr
	} else {
		index = sqlitetest.Store(b, sqlite.Open)
	}
	now, words := time.Now(), rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.1, 1, 50_000)
	ids := id.NewSource(func() time.Time { now = now.Add(time.Second); return now })
	documents := make([]search.PostDocument, posts)
	for i := range documents {
		documents[i] = search.PostDocument{ID: ids.New(id.Post), AuthorID: id.Of(id.User, fmt.Sprint(i%(posts/100))), Version: 1}
		for range 15 {
			documents[i].Terms = append(documents[i].Terms, fmt.Sprint("w", words.Uint64()))
		}
	}
	for batch := range slices.Chunk(documents, 1000) {
		require.NoError(b, index.PutPosts(b.Context(), batch))
	}
	return index
}

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"tidings/internal/control"
	"tidings/internal/edgelist"
	"tidings/internal/testrig"
)

const feedPage = `{ homeFeed { edges { node { repostedBy { handle } post {
	text createdAt likeCount viewerLiked author { handle displayName } } } } } }`

func median(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2])
}

// crowd is a site of imported accounts, in which node N is userN.
type crowd struct {
	*testrig.Site
	b *testing.B
}

// newCrowd has each group of followers follow each of its group of followees.
func newCrowd(b *testing.B, accounts uint64, groups ...[2]nodes) crowd {
	graph := new(edgelist.Graph)
	for node := range accounts {
		graph.Nodes = append(graph.Nodes, node)
	}
	for _, group := range groups {
		for from := group[0].first; from < group[0].first+group[0].count; from++ {
			for to := group[1].first; to < group[1].first+group[1].count; to++ {
				graph.Edges = append(graph.Edges, edgelist.Edge{From: from, To: to})
			}
		}
	}
	site := testrig.Start(b, "--auth-token-lifetime=2h")
	site.Run(control.Task{Import: &control.Import{Graph: graph, Password: testrig.Password}})
	site.SettleWithin(time.Hour)
	return crowd{site, b}
}

type nodes struct{ first, count uint64 }

func (c crowd) account(node uint64) *testrig.Client {
	return c.SignIn(fmt.Sprint("user", node), testrig.Password)
}

func (c crowd) read(reader *testrig.Client) time.Duration {
	return repeat(c.b, reader, 1, 1, feedPage, nil, "data.homeFeed.edges.19.node.post.author.handle")
}

// BenchmarkFollowers compares authors with 10,000 followers, who are pushed in chunks, and with 100,000,
// who are pulled, to one with 1,000: the median time to acknowledge a post, and for a follower to read a page.
func BenchmarkFollowers(b *testing.B) {
	// Nodes 0 to 2 are the authors, and 3 to 5 each follow one of them alone.
	sizes := []uint64{1000, 10_000, 100_000}
	var groups [][2]nodes
	for i, size := range sizes {
		author := nodes{uint64(i), 1}
		groups = append(groups, [2]nodes{{uint64(3 + i), 1}, author}, [2]nodes{{6, size - 1}, author})
	}
	c := newCrowd(b, 6+sizes[2], groups...)
	authors, readers := make([]*testrig.Client, len(sizes)), make([]*testrig.Client, len(sizes))
	for i := range sizes {
		authors[i], readers[i] = c.account(uint64(i)), c.account(uint64(3+i))
		readers[i].LiveCursor() // Now there is a timeline to push to.
	}
	acks, reads := make([][]time.Duration, len(sizes)), make([][]time.Duration, len(sizes))
	for b.Loop() {
		for range 60 {
			for i, author := range authors {
				acks[i] = append(acks[i], repeat(b, author, 1, 1, testrig.CreatePost, testrig.Vars{"input": testrig.Vars{"text": "news"}}, "data.createPost.post.id"))
				c.Settle()
			}
		}
		for range 500 {
			for i, reader := range readers {
				reads[i] = append(reads[i], c.read(reader))
			}
		}
	}
	for i, size := range sizes[1:] {
		report(b, fmt.Sprintf("ack-%d/ack-1000", size), median(acks[i+1])/median(acks[0]))
		report(b, fmt.Sprintf("read-%d/read-1000", size), median(reads[i+1])/median(reads[0]))
	}
}

// BenchmarkFollowing compares a reader who follows 5,000 accounts to one who follows 50: the median time to
// read a page from a timeline, and to build that timeline first. The same 50 accounts post and repost for both.
func BenchmarkFollowing(b *testing.B) {
	c := newCrowd(b, 5002, [2]nodes{{0, 1}, {2, 50}}, [2]nodes{{1, 1}, {2, 5000}})
	var latest string
	for node := range uint64(50) {
		author := c.account(2 + node)
		if node%5 == 1 {
			author.Do(testrig.ToPost("repost", latest))
		}
		for range 4 {
			latest = author.Post("news")
		}
	}
	c.Settle()
	readers := []*testrig.Client{c.account(0), c.account(1)}
	var warm, cold [2][]time.Duration
	for b.Loop() {
		for range 20 {
			c.FlushTimelines()
			for i, reader := range readers {
				cold[i] = append(cold[i], c.read(reader))
				for range 10 {
					warm[i] = append(warm[i], c.read(reader))
				}
			}
		}
	}
	report(b, "warm-5000/warm-50", median(warm[1])/median(warm[0]))
	report(b, "cold-5000/warm-50", median(cold[1])/median(warm[0]))
}

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidings/internal/testrig"
)

// repeat runs an operation, each answer to which must have something at a path, and returns the time taken.
func repeat(b *testing.B, c *testrig.Client, times, atOnce int, query string, vars testrig.Vars, path string) time.Duration {
	var callers errgroup.Group
	callers.SetLimit(atOnce)
	start := time.Now()
	for range times {
		callers.Go(func() error {
			response, err := c.Call(query, vars)
			if err == nil && (response.Get("errors").Exists() || !response.Get(path).Exists()) {
				err = fmt.Errorf("wrong answer: %s", response.Body)
			}
			return err
		})
	}
	require.NoError(b, callers.Wait())
	return time.Since(start)
}

func report(b *testing.B, unit string, ratio float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ratio, unit)
}

// BenchmarkFeedPage compares the time to read 100 posts with their authors and counts, and 20.
func BenchmarkFeedPage(b *testing.B) {
	const query = `query($first: Int) { homeFeed(first: $first) { edges { node { post {
		text createdAt likeCount viewerLiked author { handle displayName followerCount } } } } } }`
	site := testrig.Start(b)
	reader := site.SignUp("reader")
	for a := range 50 {
		author := site.SignUp(fmt.Sprint("author", a))
		reader.Follow(author)
		author.Post("one")
		author.Post("two")
	}
	site.Settle()
	read := func(first int) time.Duration {
		return repeat(b, reader, 300, 1, query, testrig.Vars{"first": first}, fmt.Sprint("data.homeFeed.edges.", first-1, ".node.post.author.handle"))
	}
	read(20)
	var short, long time.Duration
	for b.Loop() {
		short += read(20)
		long += read(100)
	}
	report(b, "100-posts/20-posts", float64(long)/float64(short))
}

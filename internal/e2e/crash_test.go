package e2e

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/id"
	"tidings/internal/testrig"
)

func TestEveryAcknowledgedPostSurvivesKill9Once(t *testing.T) {
	t.Parallel()
	serve := append([]string{"serve", "--no-rate-limits", "--feed-replay-events=100000", "--feed-push-chunk=1"}, testrig.Stores(t)...)
	server := binary(t).Spawn(t, serve...)
	author, follower := server.SignUp("author"), server.SignUp("follower")
	follower.Follow(author)
	server.SignUp("later").Follow(author) // This leaves the follower to a second chunk.
	start := follower.LiveCursor()

	var posts []string
	for round := range 3 {
		acknowledged, unanswered := postUntilKilled(t, author, server, round)
		server = binary(t).Spawn(t, serve...)
		author, follower = author.At(server.Endpoint), follower.At(server.Endpoint)
		posts = append(posts, acknowledged...)
		for _, key := range unanswered {
			posts = append(posts, postAgain(t, author, key))
		}
		// A timeline in memory is rebuilt, and the interrupted fan-outs repeat themselves into it. One in
		// Redis outlives the process, and is whole once they have finished.
		// Until then a post can show early, and go again, so it is one read that is judged here.
		var shown []string
		testrig.Until(t, "the feed has caught up", func() bool {
			shown = follower.FeedPosts(100)
			return len(shown) >= len(posts)
		})
		require.ElementsMatch(t, posts, shown)
	}

	// Streams and search hear of a post only through the outbox and the queue.
	stream, streamed := follower.Listen(start, "item { post { id } }"), []string{}
	for range posts {
		streamed = append(streamed, stream.Next().Get("item.post.id").Str)
	}
	assert.ElementsMatch(t, posts, streamed)
	last := author.Post("the end")
	assert.Equal(t, last, stream.Next().Get("item.post.id").Str, "nothing is repeated")
	assert.ElementsMatch(t, append(posts, last), follower.FeedPosts(100))
	testrig.Until(t, "search has every post", func() bool { return len(searchAll(follower, "durable")) == len(posts) })
}

// postUntilKilled kills the server under several writers. It returns the posts that were
// acknowledged, and the idempotency keys of those that got no answer.
func postUntilKilled(t *testing.T, author *testrig.Client, server *testrig.Process, round int) (acknowledged, unanswered []string) {
	var mu sync.Mutex
	var writers sync.WaitGroup
	var sent atomic.Int64
	for range 8 {
		writers.Go(func() {
			for answered := true; answered; {
				n := sent.Add(1)
				if n == 150 {
					server.Kill()
				}
				key := fmt.Sprint(round, "-", n)
				response, err := author.Call(testrig.CreatePost, vars{"input": vars{"text": "durable", "idempotencyKey": key}})
				mu.Lock()
				if answered = err == nil; answered {
					post := response.Get("data.createPost.post.id").Str
					assert.Equal(t, id.Post, id.ID(post).Kind(), "%s", response.Body)
					acknowledged = append(acknowledged, post)
				} else {
					unanswered = append(unanswered, key)
				}
				mu.Unlock()
			}
		})
	}
	writers.Wait()
	return acknowledged, unanswered
}

// postAgain retries as a client would. On MongoDB, a key that the killed process was writing is
// UNAVAILABLE until the server gives that transaction up.
func postAgain(t *testing.T, author *testrig.Client, key string) string {
	var response testrig.Response
	testrig.Until(t, "the retry is answered", func() bool {
		response = author.Try(testrig.CreatePost, vars{"input": vars{"text": "durable", "idempotencyKey": key}})
		return response.Get("errors.0.extensions.code").Str != "UNAVAILABLE"
	})
	require.Empty(t, response.Get("errors").Raw)
	return response.Get("data.createPost.post.id").Str
}

func searchAll(c *testrig.Client, query string) (posts []string) {
	for v := (vars{"query": query}); ; {
		page := c.Do(`query($query: String!, $after: String) { searchPosts(query: $query, first: 100, after: $after) {
			edges { node { id } } pageInfo { hasNextPage endCursor } } }`, v).Get("searchPosts")
		posts = append(posts, testrig.Strings(page.Get("edges.#.node.id"))...)
		if !page.Get("pageInfo.hasNextPage").Bool() {
			return posts
		}
		v["after"] = page.Get("pageInfo.endCursor").Str
	}
}

package e2e

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

const (
	egoAccounts = 4039
	egoHub      = 107 // The account with the most followers.
)

// TestRealInput runs the installed binary on the ego-Facebook graph, sentences in 13 languages and
// photos from real cameras. On the servers, authors use one gateway and readers the other.
func TestRealInput(t *testing.T) {
	graph := testrig.Sample(t, "graph/facebook_combined.txt.gz")
	site := &egoSite{friends: readFriends(t, graph)}
	// The push limit is below the hubs' follower counts, so feeds mix pushed and pulled authors.
	flags := []string{"--no-rate-limits", "--feed-push-limit=300", "--auth-token-lifetime=1h", withFFmpeg(t)}
	var stores []string
	if stacktest.Enabled() {
		cluster := binary(t).Cluster(t, 17460, flags...)
		stores, site.writes, site.reads = cluster.Flags, cluster.Gateways[0], cluster.Gateways[1]
	} else {
		stores = testrig.Stores(t)
		server := binary(t).Spawn(t, slices.Concat([]string{"serve"}, stores, flags)...)
		site.writes, site.reads = server.Endpoint, server.Endpoint
	}

	summary, problems, err := command(t, stores, "import", "graph", graph, "--undirected", "--password", testrig.Password)
	require.NoError(t, err, problems)
	require.Contains(t, summary, "4039 accounts (4039 new) and 176468 follows (176468 new)")
	site.play(t)
}

// egoSite keeps its own record of what was posted, from which it works out feeds by brute force.
type egoSite struct {
	friends       map[int]map[int]bool
	writes, reads *testrig.Endpoint
	mu            sync.Mutex
	posts         []egoPost
}

type egoPost struct {
	id, text, visibility string
	author               int
}

func signInTo(endpoint *testrig.Endpoint, node int) *testrig.Client {
	return endpoint.SignIn(fmt.Sprint("user", node), testrig.Password)
}

func (s *egoSite) play(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	authors := slices.Concat(random.Perm(egoAccounts)[:250], []int{egoHub, 0, 1684, 1912, 3437})
	readers := slices.Concat(random.Perm(egoAccounts)[:40], []int{egoHub, 0, authors[0]})
	clients := map[int]*testrig.Client{}
	for _, node := range slices.Concat(authors, readers) {
		clients[node] = signInTo(s.writes, node)
	}
	// Half the readers are active, and get pushes. The others' timelines are built afterwards.
	for _, node := range readers[:len(readers)/2] {
		clients[node].At(s.reads).LiveCursor()
	}

	s.postSentences(t, random, authors, clients)
	photos := samplePhotos(t)
	for i, photo := range photos {
		author := clients[authors[i]]
		require.NoError(t, s.post(author, authors[i], vars{"text": "", "visibility": "PUBLIC", "mediaIds": []string{author.Upload(photo)}}))
	}
	require.Len(t, s.posts, 13488+len(photos))

	compared := 0
	for _, node := range readers {
		want, reader := s.feed(node), clients[node].At(s.reads)
		testrig.Until(t, fmt.Sprint("the feed of user", node, " is whole"), func() bool { return len(reader.FeedPosts(100)) >= len(want) })
		var got []string
		for _, item := range reader.Feed(100, "post { id text author { handle } }") {
			got = append(got, describe(item.Get("post.id").Str, item.Get("post.author.handle").Str, item.Get("post.text").Str))
		}
		require.Equal(t, want, got, "the feed of user%d", node)
		compared += len(got)
	}
	assert.Greater(t, compared, 5000)
	t.Logf("%d posts with %d photos; %d feeds with %d items are as computed", len(s.posts), len(photos), len(readers), compared)

	follower := clients[0].At(s.reads)
	next := follower.StockClient("ws", photoEvents(follower.LiveCursor()), smallPhone())
	post := clients[egoHub].Post("a new photo", vars{"mediaIds": []string{clients[egoHub].Upload(photos[0])}})
	event := arrival(next)
	assert.JSONEq(t, `{"handle": "user107", "displayName": "user107", "followerCount": 1045}`, event.Get("item.post.author").Raw)
	assertPhotoEvent(t, event, s.reads.Anonymous(), post, "image/webp", 360)
}

func (s *egoSite) postSentences(t *testing.T, random *rand.Rand, authors []int, clients map[int]*testrig.Client) {
	var writers errgroup.Group
	writers.SetLimit(16)
	for _, row := range readTable(t, "text/sentences.tsv") {
		author := authors[random.IntN(len(authors))]
		visibility := []string{"PUBLIC", "PUBLIC", "PUBLIC", "PUBLIC", "FOLLOWERS", "MENTIONED"}[random.IntN(6)]
		writers.Go(func() error { return s.post(clients[author], author, vars{"text": row[1], "visibility": visibility}) })
	}
	require.NoError(t, writers.Wait())
}

func (s *egoSite) post(client *testrig.Client, author int, input vars) error {
	response, err := client.Call(testrig.CreatePost, vars{"input": input})
	post := response.Get("data.createPost.post.id").Str
	if post == "" {
		return errors.Join(err, fmt.Errorf("posting %v: %s", input, response.Body))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.posts = append(s.posts, egoPost{id: post, text: input["text"].(string), visibility: input["visibility"].(string), author: author})
	return nil
}

// feed scans every post. No sentence mentions anyone, and ids sort by time.
func (s *egoSite) feed(reader int) (items []string) {
	for _, post := range s.posts {
		if post.author == reader || s.friends[reader][post.author] && post.visibility != "MENTIONED" {
			items = append(items, describe(post.id, fmt.Sprint("user", post.author), post.text))
		}
	}
	slices.Sort(items)
	slices.Reverse(items)
	return items
}

func describe(post, author, text string) string { return post + " " + author + " " + text }

// readFriends does not use the product's reader, so that a fault there shows.
func readFriends(t *testing.T, path string) map[int]map[int]bool {
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	require.NoError(t, err)
	content, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	friends := map[int]map[int]bool{}
	for node := range egoAccounts {
		friends[node] = map[int]bool{}
	}
	for line := range strings.Lines(string(content)) {
		var a, b int
		_, err := fmt.Sscan(line, &a, &b)
		require.NoError(t, err)
		friends[a][b], friends[b][a] = true, true
	}
	return friends
}

func readTable(t *testing.T, name string) (rows [][]string) {
	content, err := os.ReadFile(testrig.Sample(t, name))
	require.NoError(t, err)
	for line := range strings.Lines(string(content)) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\n"), "\t"))
	}
	return rows
}

func samplePhotos(t *testing.T) (photos [][]byte) {
	for _, sample := range testrig.MediaSamples(t) {
		if sample.Kind == "PHOTO" && slices.Contains([]string{".jpg", ".png", ".webp"}, filepath.Ext(sample.Name)) {
			photos = append(photos, sample.Content)
		}
	}
	require.NotEmpty(t, photos)
	return photos
}

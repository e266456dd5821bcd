package bench

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/testrig"
)

// A circle is a small site, on embedded stores, whose readers each have a feed of 100 posts by 20 authors.
// One post in five has a photo. Nothing writes to it, so a reader's answer never changes.
type circle struct {
	b      *testing.B
	binary testrig.Binary
	data   string
	url    string // the public one of every copy, since tokens and renditions name it
	tokens []string
}

func newCircle(b *testing.B) *circle {
	c := &circle{b: b, binary: contract.Must(testrig.Install(b.TempDir()))(b), data: b.TempDir()}
	server := c.binary.Spawn(b, "serve", "--no-rate-limits", "--log-level=warn", "--media-ffmpeg=none", "--data", c.data)
	c.url = server.URL
	var members []*testrig.Client
	for n := range 21 {
		members = append(members, server.SignUp(fmt.Sprint("member", n)))
	}
	readers := members[:8]
	for _, reader := range readers {
		for _, author := range members {
			if author != reader {
				reader.Follow(author)
			}
		}
		c.tokens = append(c.tokens, strings.TrimPrefix(reader.Header.Get("Authorization"), "Bearer "))
	}
	photo := testrig.Photo(b, 320, 240)
	for n := range 105 {
		author, more := members[n%len(members)], testrig.Vars{}
		if n%5 == 0 {
			more["mediaIds"] = []string{author.Upload(photo)}
		}
		post := author.Post(fmt.Sprint("This is post number ", n, ", which is about as long as a sentence."), more)
		readers[n%len(readers)].Do(testrig.ToPost("like", post))
	}
	require.NoError(b, server.Stop())
	_, problems, err := c.binary.Run(b, "jobs", "run", "recount", "--data", c.data) // It also handles every event that waits.
	require.NoError(b, err, problems)
	return c
}

// serve starts a process on its own copy of the data.
func (c *circle) serve(flags ...string) *testrig.Process {
	data := c.b.TempDir()
	require.NoError(c.b, os.CopyFS(data, os.DirFS(c.data)))
	require.NoError(c.b, os.Chmod(filepath.Join(data, "secrets.json"), 0o600))
	address := unusedAddress(c.b)
	flags = append([]string{"serve", "--no-rate-limits", "--log-level=warn", "--media-ffmpeg=none", "--listen", address, "--public-url", c.url, "--data", data}, flags...)
	server := c.binary.Spawn(c.b, flags...)
	server.URL = "http://" + address // What it prints is the public one.
	return server
}

func unusedAddress(b *testing.B) string {
	free := contract.Must(net.Listen("tcp", "127.0.0.1:0"))(b)
	require.NoError(b, free.Close())
	return free.Addr().String()
}

// answers returns each reader's answer to a query of the home feed.
func (c *circle) answers(url, query string, items int) (answers []string) {
	client := workload.NewClient(url)
	defer client.Close()
	for _, token := range c.tokens {
		data := contract.Must(client.Query(c.b.Context(), token, query, nil))(c.b)
		require.EqualValues(c.b, items, data.Get("homeFeed.edges.#.node.post.author.handle|#").Int())
		require.NotEmpty(c.b, data.Get("homeFeed.edges.#.node.post.media.0.best.url").Array())
		answers = append(answers, data.Raw)
	}
	return answers
}

// ask returns the Action in which the readers take turns to send a query, and must get the same JSON as in want.
func (c *circle) ask(url, query string, want []string) workload.Action {
	client := workload.NewClient(url)
	c.b.Cleanup(client.Close)
	spelled := make([]atomic.Value, len(want)) // as this server writes it, which is quicker to compare
	return func(ctx context.Context, a workload.Arrival) error {
		reader := a.N % len(c.tokens)
		data, err := client.Query(ctx, c.tokens[reader], query, nil)
		if err != nil || spelled[reader].Load() == data.Raw {
			return err
		}
		if !reflect.DeepEqual(data.Value(), gjson.Parse(want[reader]).Value()) {
			return fmt.Errorf("%s answered %s, and not %s", url, data.Raw, want[reader])
		}
		spelled[reader].Store(data.Raw)
		return nil
	}
}

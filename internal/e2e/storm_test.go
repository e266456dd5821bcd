package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// storm is a site whose processes get killed. On the servers it has two gateways and a worker. An
// embedded site is one process, which is both. The last gateway runs in the test's own, for goleak.
type storm struct {
	t        *testing.T
	stores   []string
	flags    []string
	gateways atomic.Pointer[[]*testrig.Endpoint]
	doomed   *testrig.Process
	worker   *testrig.Process
	survivor *testrig.Site
	before   goleak.Option
}

const servingRoles = "--roles=gateway,users,social,media,feed,search,notifications"

func (s *storm) spawn(flags ...string) *testrig.Process {
	return binary(s.t).Spawn(s.t, slices.Concat([]string{"serve", "--no-rate-limits"}, s.stores, s.flags, flags)...)
}

func (s *storm) startSurvivor(flags ...string) {
	s.survivor = testrig.StartOn(s.t, s.stores, slices.Concat(s.flags, flags)...)
	testrig.Until(s.t, "the gateway is ready", func() bool { return s.survivor.Anonymous().Fetch("GET", "/readyz", nil).Status == 200 })
	s.before = goleak.IgnoreCurrent()
}

func (s *storm) start() {
	if !stacktest.Enabled() {
		s.doomed = s.spawn()
		s.worker = s.doomed
		s.gateways.Store(&[]*testrig.Endpoint{s.doomed.Endpoint})
		return
	}
	s.doomed, s.worker = s.spawn(servingRoles), s.spawn("--roles=worker")
	s.startSurvivor(servingRoles)
	s.gateways.Store(&[]*testrig.Endpoint{s.doomed.Endpoint, s.survivor.Endpoint})
}

func (s *storm) killWorker() {
	s.worker.Kill()
	if s.worker == s.doomed {
		s.start()
	} else {
		s.worker = s.spawn("--roles=worker")
	}
}

func (s *storm) killGateway() {
	if s.doomed.Kill(); s.survivor == nil {
		s.startSurvivor()
	}
	s.gateways.Store(&[]*testrig.Endpoint{s.survivor.Endpoint})
}

func (s *storm) gateway(random *rand.Rand) *testrig.Endpoint { return pick(random, *s.gateways.Load()) }

// write sends a mutation until some gateway answers it, as a client would.
func (s *storm) write(random *rand.Rand, c *testrig.Client, mutation string, v ...vars) (post string) {
	for deadline := time.Now().Add(testrig.Patience); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := c.At(s.gateway(random)).Call(mutation, v...); err == nil && response.Get("errors.0.extensions.code").Str != "UNAVAILABLE" {
			assert.Empty(s.t, response.Get("errors").Raw, mutation)
			return response.Get("data.*.post.id").Str
		}
	}
	assert.Fail(s.t, "no gateway answered", mutation)
	return ""
}

// publish makes posts, and edits, deletes and reposts some. It counts how many stand for each author.
func (s *storm) publish(random *rand.Rand, authors []*testrig.Client, posts int, made *atomic.Int64, standing []atomic.Int64) {
	for n := made.Add(1); n <= int64(posts); n = made.Add(1) {
		a := random.IntN(len(authors))
		post := s.write(random, authors[a], testrig.CreatePost, vars{"input": vars{"text": fmt.Sprint("post ", n), "idempotencyKey": fmt.Sprint(n)}})
		standing[a].Add(1)
		switch random.IntN(20) {
		case 0:
			s.write(random, authors[a], fmt.Sprintf(`mutation { deletePost(id: %q) { deletedId } }`, post))
			standing[a].Add(-1)
		case 1:
			s.write(random, authors[a], fmt.Sprintf(`mutation { editPost(input: {id: %q, text: "edited"}) { __typename } }`, post))
		case 2:
			s.write(random, pick(random, authors), testrig.ToPost("repost", post))
		}
	}
}

// With TIDINGS_TEST_STORM it has 200 clients and 2,000 posts. It is not parallel, for goleak's sake.
func TestEveryClientComesThroughAStormWithItsWholeFeed(t *testing.T) {
	clientCount, posts, authorCount := 9, 120, 4
	if os.Getenv("TIDINGS_TEST_STORM") != "" {
		clientCount, posts, authorCount = 200, 2000, 60
	}
	// Everyone follows the first author, who is pulled, and one other, who is pushed in chunks.
	s := &storm{t: t, stores: testrig.Stores(t), flags: []string{"--feed-push-limit=5", "--feed-push-chunk=2", "--auth-token-lifetime=1h"}}
	other := func(client int) int { return 1 + client%(authorCount-1) }
	var edges strings.Builder
	for c := range clientCount {
		fmt.Fprintf(&edges, "%d 0\n%[1]d %d\n", authorCount+c, other(c))
	}
	o := operator{t, s.stores}
	_, problems, err := command(t, s.stores, "import", "graph", edgeList(t, edges.String()), "--password", testrig.Password)
	require.NoError(t, err, problems)
	o.do("create", "app", "--first-party")
	o.do("publish", "app", o.manifest(vars{"storm": stormQuery}))
	s.start()

	signIn := func(node int) *testrig.Client { return s.doomed.SignIn(fmt.Sprint("user", node), testrig.Password) }
	authors, standing := make([]*testrig.Client, authorCount), make([]atomic.Int64, authorCount)
	for a := range authors {
		authors[a] = signIn(a)
		authors[a].Post("on the first page")
		standing[a].Add(1)
	}
	ctx, leave := context.WithCancel(t.Context())
	var listening, writing sync.WaitGroup
	defer listening.Wait()
	defer leave()
	var made atomic.Int64
	clients := make([]*stormClient, clientCount)
	for i := range clients {
		c := signIn(authorCount + i)
		first := c.Do(`{ homeFeed { liveCursor edges { node { ` + testrig.ScreenItem + ` } } } }`).Get("homeFeed")
		cursor := first.Get("liveCursor").Str
		clients[i] = &stormClient{Client: c, name: fmt.Sprint("client", i), start: cursor, cursor: cursor, screen: testrig.NewScreen(first.Get("edges.#.node").Array())}
	}
	for i, c := range clients {
		link := []stormLink{overWebSocket, overSSE, overMQTT}[i%3]
		listening.Go(func() {
			c.run(ctx, link, rand.New(rand.NewPCG(1, uint64(i))), s.gateway, func() bool { return made.Load() < int64(posts) })
		})
	}
	defer writing.Wait()
	for w := range uint64(4) {
		writing.Go(func() { s.publish(rand.New(rand.NewPCG(2, w)), authors, posts, &made, standing) })
	}
	for i, kill := range []func(){s.killWorker, s.killGateway} {
		for made.Load() < int64((i+1)*posts/3) {
			time.Sleep(5 * time.Millisecond)
		}
		kill()
	}
	writing.Wait()
	s.survivor.SettleWithin(5 * testrig.Patience)

	events, cuts := 0, 0
	for i, c := range clients {
		feed := c.At(s.survivor.Endpoint).Feed(100, testrig.ScreenItem)
		require.GreaterOrEqual(t, len(feed), int(standing[0].Load()+standing[other(i)].Load()), c.name)
		want := testrig.NewScreen(feed).Lines()
		require.Len(t, want, len(feed), "%s has an item twice", c.name)
		require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Equal(t, want, c.lines()) }, testrig.Patience, 20*time.Millisecond, c.name)
	}
	leave()
	listening.Wait()
	for _, c := range clients {
		assert.Zero(t, c.gaps, c.name)
		events, cuts = events+c.events, cuts+c.cuts-1
	}
	assert.GreaterOrEqual(t, cuts, clientCount)
	t.Logf("%d clients took %d events, and connected again %d times", clientCount, events, cuts)

	assert.EventuallyWithT(t, func(t *assert.CollectT) {
		s.survivor.HangUp()
		assert.NoError(t, goleak.Find(append(notTheClients(), s.before)...))
	}, 20*time.Second, time.Second)
}

// notTheClients names goroutines that start late and serve no client: the test's wait, the log of the
// second worker, MongoDB's heartbeat, the connection on which Settle asks ActiveMQ for its depth, and the
// cleaner of each SQLite file's pool. That starts when a connection is first idle, which a backlog of events puts off.
func notTheClients() (options []goleak.Option) {
	for _, function := range []string{
		"github.com/stretchr/testify/assert.EventuallyWithT",
		"os/exec.(*Cmd).writerDescriptor.func1",
		"database/sql.(*DB).connectionCleaner",
		"go.mongodb.org/mongo-driver/v2/x/mongo/driver/topology.(*contextDoneListener).Listen",
		"github.com/go-stomp/stomp/v3.readLoop", "github.com/go-stomp/stomp/v3.processLoop", "github.com/go-stomp/stomp/v3.(*Subscription).readLoop",
		"tidings/internal/events/activemq.(*session).forward",
	} {
		options = append(options, goleak.IgnoreAnyFunction(function))
	}
	return options
}

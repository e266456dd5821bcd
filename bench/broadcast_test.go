package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"tidings/bench/dataset"
	"tidings/bench/workload"
	"tidings/internal/contract"
	"tidings/internal/edgelist"
	"tidings/internal/testrig"
)

const (
	listeners  = 10_000
	broadcasts = 7

	// liveItem selects of an event what workload.HomeFeed does of an item.
	liveItem = `subscription($after: String) { homeFeedEvents(after: $after) { cursor kind itemId item { id repostedBy { id handle } post {
		id text createdAt likeCount repostCount replyCount viewerLiked viewerReposted author { id handle displayName followerCount viewerFollows }
		media { id altText blurHash best { url mimeType width height } } } } } }`
)

// followingOne is a graph in which everyone follows user0, and ten others.
func followingOne() dataset.Recipe {
	const accounts = listeners + 1000
	graph := &edgelist.Graph{Nodes: []uint64{0}}
	for node := uint64(1); node < accounts; node++ {
		graph.Nodes, graph.Edges = append(graph.Nodes, node), append(graph.Edges, edgelist.Edge{From: node})
		for step := range uint64(10) {
			graph.Edges = append(graph.Edges, edgelist.Edge{From: node, To: 1 + (node+step*97)%(accounts-1)})
		}
	}
	return dataset.Recipe{Graph: graph, Posts: 2000, Sentences: []dataset.Sentence{{Language: "en", Text: "An earlier post."}}}
}

// audience is open sockets, each with a goroutine that notes when its messages come.
type audience struct {
	b       *testing.B
	sockets []*websocket.Conn
	heard   chan heard
}

type heard struct {
	at      time.Time
	message []byte
}

func gather(b *testing.B, url string, greet func(context.Context, int, *websocket.Conn) error) *audience {
	a := &audience{b, make([]*websocket.Conn, listeners), make(chan heard, listeners)}
	var joining errgroup.Group
	joining.SetLimit(8)
	for i := range a.sockets {
		joining.Go(func() (err error) {
			//nolint:bodyclose // The library owns the body.
			if a.sockets[i], _, err = websocket.Dial(b.Context(), url, &websocket.DialOptions{Subprotocols: []string{"graphql-transport-ws"}}); err != nil {
				return err
			}
			defer func() { go a.listen(a.sockets[i]) }()
			return greet(b.Context(), i, a.sockets[i])
		})
	}
	require.NoError(b, joining.Wait(), "each socket needs a file: see ulimit -n")
	return a
}

func (a *audience) listen(socket *websocket.Conn) {
	for {
		_, message, err := socket.Read(context.Background())
		if err != nil {
			return
		}
		a.heard <- heard{time.Now(), message}
	}
}

func (a *audience) leave() {
	for _, socket := range a.sockets {
		_ = socket.CloseNow()
	}
}

// await returns the message that send causes, which must be the same on every socket, with the 99th
// percentile of its delay and the CPU time that the server took for each socket.
func (a *audience) await(pid int, send func()) (message []byte, p99, cpu time.Duration) {
	before, began, patience := contract.Must(workload.CPU(pid))(a.b), time.Now(), time.After(testrig.Patience)
	send()
	delays := make(workload.Latencies, listeners)
	for i := range delays {
		select {
		case h := <-a.heard:
			if i > 0 && !bytes.Equal(message, h.message) {
				a.b.Fatalf("one socket got %s, and another %s", message, h.message)
			}
			delays[i], message = h.at.Sub(began), h.message
		case <-patience:
			a.b.Fatalf("only %d sockets got the message", i)
		}
	}
	slices.Sort(delays)
	return message, delays.Percentile(99), (contract.Must(workload.CPU(pid))(a.b) - before) / listeners
}

// heldBytes returns a server's live heap and stacks. It collects twice, as what is pooled outlives one collection.
func heldBytes(b *testing.B, client *testrig.Client, admin string) (held float64) {
	for range 2 {
		client.Fetch(http.MethodGet, "http://"+admin+"/debug/pprof/heap?gc=1", nil)
	}
	profile := client.Fetch(http.MethodGet, "http://"+admin+"/debug/pprof/heap?debug=1", nil).Body
	sizes := regexp.MustCompile(`(?m)^# (?:HeapAlloc|Stack) = (\d+)`).FindAllSubmatch(profile, -1)
	require.Len(b, sizes, 2)
	for _, size := range sizes {
		held += contract.Must(strconv.ParseFloat(string(size[1]), 64))(b)
	}
	return held
}

// BenchmarkBroadcast compares the delay from sending a post until 10,000 connected followers have it with that of
// a bare WebSocket server that is sent the same bytes. It also reports the memory of an idle subscription.
func BenchmarkBroadcast(b *testing.B) {
	data, admin := dataset.Fill(b, testrig.Stores(b), followingOne), unusedAddress(b)
	site := contract.Must(testrig.Install(b.TempDir()))(b).Spawn(b, append([]string{"serve", "--no-rate-limits", "--admin-listen", admin}, data.Flags...)...)
	viewers, famous := data.Mix(b, len(data.Fans), 0).Viewers, site.Anonymous().Do(`{ user(handle: "user0") { id } }`).Get("user.id").Str
	at := slices.IndexFunc(viewers, func(v workload.Viewer) bool { return v.ID == famous })
	author := site.Anonymous().With("Authorization", "Bearer "+viewers[at].Token)
	viewers = slices.Delete(viewers, at, at+1)
	var photos []string
	for range broadcasts {
		photos = append(photos, author.Upload(testrig.Photo(b, 400, 300)))
	}
	memory := func() (held, resident float64) {
		return heldBytes(b, site.Anonymous(), admin), float64(contract.Must(workload.RSS(site.PID()))(b))
	}
	after := author.LiveCursor()
	heldEmpty, residentEmpty := memory()

	followers := gather(b, site.URL+"/graphql", func(ctx context.Context, i int, socket *websocket.Conn) error {
		if err := wsjson.Write(ctx, socket, testrig.Vars{"type": "connection_init", "payload": testrig.Vars{"Authorization": "Bearer " + viewers[i].Token}}); err != nil {
			return err
		}
		if _, ack, err := socket.Read(ctx); gjson.GetBytes(ack, "type").Str != "connection_ack" {
			return fmt.Errorf("no acknowledgement: %w", err)
		}
		return wsjson.Write(ctx, socket, testrig.Vars{"type": "subscribe", "id": "1", "payload": testrig.Vars{"query": liveItem, "variables": testrig.Vars{"after": after}}})
	})
	followers.await(site.PID(), func() { author.Post("Once this has come, every subscription is open.") })
	var messages [][]byte
	var delays, cpus, bareDelays, bareCPUs []time.Duration
	profiled := profile(b, admin, "profile?seconds=12", "broadcast")
	for _, photo := range photos {
		time.Sleep(time.Second)
		var post string
		message, p99, cpu := followers.await(site.PID(), func() {
			post = author.Post("The tide is in, and the boats are out.", testrig.Vars{"mediaIds": []string{photo}})
		})
		shown := gjson.GetBytes(message, "payload.data.homeFeedEvents.item.post")
		require.Equal(b, post, shown.Get("id").Str, "%s", message)
		require.True(b, shown.Get("author.viewerFollows").Bool() && shown.Get("media.0.best.url").Exists(), "%s", message)
		messages, delays, cpus = append(messages, message), append(delays, p99), append(cpus, cpu)
	}
	<-profiled
	held, resident := memory()
	report(b, "held-KB/subscription", (held-heldEmpty)/listeners/1e3)
	report(b, "rss-KB/subscription", (resident-residentEmpty)/listeners/1e3)
	followers.leave()
	site.Kill()

	pid, url := workload.StartBroadcast(b)
	room := gather(b, url, func(context.Context, int, *websocket.Conn) error { return nil })
	defer room.leave()
	for _, message := range messages {
		time.Sleep(time.Second / 4)
		echo, p99, cpu := room.await(pid, func() {
			answer := contract.Must(http.Post(url, "text/plain", bytes.NewReader(message)))(b) //nolint:bodyclose,gosec,noctx // It is closed below, and on loopback.
			defer answer.Body.Close()
			_, _ = io.Copy(io.Discard, answer.Body)
		})
		require.Equal(b, message, echo)
		bareDelays, bareCPUs = append(bareDelays, p99), append(bareCPUs, cpu)
	}
	b.Logf("p99 of each post: %v; bare: %v; %d bytes", delays, bareDelays, len(messages[0]))
	report(b, "p99/bare", float64(medianOf(delays))/float64(medianOf(bareDelays)))
	report(b, "cpu-µs/follower", medianOf(cpus).Seconds()*1e6)
	report(b, "cpu-µs/bare", medianOf(bareCPUs).Seconds()*1e6)
}

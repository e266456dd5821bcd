package bench

import (
	"bufio"
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/testrig"
)

// BenchmarkSocketCompression sends a real site's feed events over sockets in each mode of
// permessage-deflate, and compares the bytes sent and the heap that each idle socket then holds.
func BenchmarkSocketCompression(b *testing.B) {
	events := feedEvents(b)
	for b.Loop() {
		plain := sendOverSockets(b, events, websocket.CompressionDisabled)
		b.Logf("plain: %d bytes and %v an event, %d bytes a socket", plain.sent, plain.took, plain.heap)
		for name, mode := range map[string]websocket.CompressionMode{
			"alone": websocket.CompressionNoContextTakeover, "takeover": websocket.CompressionContextTakeover,
		} {
			cost := sendOverSockets(b, events, mode)
			b.Logf("%s: %d bytes and %v an event, %d bytes a socket", name, cost.sent, cost.took, cost.heap)
			report(b, name+"-bytes/plain", float64(cost.sent)/float64(plain.sent))
			report(b, name+"-heap/plain", float64(cost.heap)/float64(plain.heap))
		}
	}
}

// feedEvents returns the messages of a stream of posts by five authors, of which one in five has a photo.
func feedEvents(b *testing.B) (messages []string) {
	const posts = 50
	sentences := strings.Split(strings.TrimSpace(string(contract.Must(os.ReadFile(testrig.Sample(b, "text/sentences.tsv")))(b))), "\n")
	site, random := testrig.Start(b), rand.New(rand.NewPCG(1, 0))
	defer site.Stop()
	reader := site.SignUp("reader")
	var authors []*testrig.Client
	for _, handle := range []string{"first", "second", "third", "fourth", "fifth"} {
		authors = append(authors, site.SignUp(handle))
	}
	reader.Follow(authors...)
	site.Settle()
	cursor := reader.LiveCursor()
	for i := range posts {
		author, photos := authors[random.IntN(len(authors))], []string{}
		if i%5 == 0 {
			photos = append(photos, author.Upload(testrig.Photo(b, 64+i, 64)))
		}
		_, text, _ := strings.Cut(sentences[random.IntN(len(sentences))], "\t")
		author.Post(text, testrig.Vars{"mediaIds": photos})
	}
	site.Settle()
	stream := reader.Listen(cursor, `cursor kind itemId item { id sortKey repostedBy { handle } post {
		id text createdAt likeCount repostCount replyCount viewerLiked author { id handle displayName } media { id best { url width height } } } }`)
	defer stream.Drop()
	for range posts {
		message := stream.Message()
		require.True(b, message.Get("payload.data.homeFeedEvents.item.post.id").Exists(), message.Raw)
		messages = append(messages, message.Raw)
	}
	return messages
}

type socketCost struct {
	sent, heap int
	took       time.Duration
}

// sendOverSockets has clients that are bare connections, so that the heap is nearly all the server's.
func sendOverSockets(b *testing.B, events []string, mode websocket.CompressionMode) socketCost {
	const sockets, threshold = 100, 256 // The threshold is the gateway's.
	accepted := make(chan *websocket.Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{CompressionMode: mode, CompressionThreshold: threshold})
		assert.NoError(b, err)
		accepted <- conn
	}))
	defer server.Close()

	var cost socketCost
	var open []*websocket.Conn
	counts, before := make(chan int, sockets), liveHeap()
	for range sockets {
		client := upgrade(b, server.URL)
		go func() {
			defer client.Close()
			total, buffer := 0, make([]byte, 512)
			for {
				n, err := client.Read(buffer)
				if total += n; err != nil {
					counts <- total
					return
				}
			}
		}()
		conn, start := <-accepted, time.Now()
		for _, event := range events {
			require.NoError(b, conn.Write(context.Background(), websocket.MessageText, []byte(event)))
		}
		cost.took, open = cost.took+time.Since(start), append(open, conn)
	}
	cost.heap = (liveHeap() - before) / sockets
	for _, conn := range open {
		require.NoError(b, conn.CloseNow())
		cost.sent += <-counts
	}
	cost.sent, cost.took = cost.sent/(sockets*len(events)), cost.took/time.Duration(sockets*len(events))
	return cost
}

// upgrade opens a WebSocket with the offer of compression that browsers make.
func upgrade(b *testing.B, url string) net.Conn {
	conn := contract.Must(net.Dial("tcp", strings.TrimPrefix(url, "http://")))(b)
	request := contract.Must(http.NewRequest(http.MethodGet, url, nil))(b)
	request.Header = http.Header{
		"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		"Sec-Websocket-Extensions": {"permessage-deflate; client_max_window_bits"},
	}
	require.NoError(b, request.Write(conn))
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	require.NoError(b, err)
	require.NoError(b, response.Body.Close())
	require.Equal(b, http.StatusSwitchingProtocols, response.StatusCode)
	return conn
}

// liveHeap collects twice, which also empties the pools.
func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

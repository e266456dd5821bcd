// Command broadcast sends the body of each POST to every WebSocket that is open to it, on a free port of
// loopback, whose address it prints. Benchmarks compare with it.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"runtime"
	"slices"
	"sync"

	"github.com/coder/websocket"
)

type room struct {
	mu      sync.Mutex
	sockets []*websocket.Conn
}

func (r *room) join(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if socket, err := websocket.Accept(w, request, nil); err == nil {
		r.sockets = append(r.sockets, socket)
	}
}

// send has one loop for each core, with no deadlines and nothing else to do.
func (r *room) send(_ http.ResponseWriter, request *http.Request) {
	message, _ := io.ReadAll(request.Body)
	r.mu.Lock()
	defer r.mu.Unlock()
	var loops sync.WaitGroup
	for share := range slices.Chunk(r.sockets, len(r.sockets)/runtime.GOMAXPROCS(0)+1) {
		loops.Go(func() {
			for _, socket := range share {
				_ = socket.Write(context.Background(), websocket.MessageText, message)
			}
		})
	}
	loops.Wait()
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(listener.Addr())
	var r room
	http.HandleFunc("GET /", r.join)
	http.HandleFunc("POST /", r.send)
	log.Fatal(http.Serve(listener, nil)) //nolint:gosec // Timeouts would add to the cost that this is the least of.
}

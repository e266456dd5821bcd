// Package mqtt owns MQTT 3.1.1 and 5 as a transport of the gateway.
//
// The broker library reads, checks and writes each connection's packets. Its topic tree is left out:
// a topic names an operation, which runs as the connection's caller and answers on that connection
// alone. So there is no path by which one client's message could reach another.
package mqtt

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
	broker "github.com/mochi-mqtt/server/v2"

	"tidings/gateway/transport"
)

const (
	maxPacketBytes   = 1 << 20
	maxClientIDBytes = 256
	maxSubscriptions = 100
	// maxInFlight bounds the messages that a client has not acknowledged, and its requests that wait their turn.
	maxInFlight = 32
	// maxKeepAlive is in seconds.
	maxKeepAlive = 20 * 60
	acceptPause  = 100 * time.Millisecond
)

// Config is what a Server needs.
type Config struct {
	// Door admits callers and prepares their operations.
	Door transport.Door
	// Sessions may be nil, and then none outlasts its connection.
	Sessions Sessions
	Logger   *slog.Logger
	// Init is how long a connection may take to send CONNECT, and Write how long it may take to
	// accept or acknowledge a message.
	Init, Write time.Duration
}

// Server speaks MQTT on WebSockets and on listeners. Its connections end when the Door's server closes.
type Server struct {
	config Config
	broker *broker.Server

	mu      sync.Mutex
	holders map[sessionName]*connection
}

// NewServer returns a Server, which has no goroutine of its own.
func NewServer(config Config) *Server {
	return &Server{config: config, holders: map[sessionName]*connection{}, broker: broker.New(&broker.Options{
		Logger: slog.New(slog.DiscardHandler), // It would log packets, and a password is a token.
		Capabilities: &broker.Capabilities{
			MaximumPacketSize: maxPacketBytes, MaximumQos: 1, ReceiveMaximum: maxInFlight, MaximumInflight: maxInFlight,
			MaximumSessionExpiryInterval: ^uint32(0),
		},
	})}
}

// ServeHTTP speaks MQTT over a WebSocket.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		w.Header().Set("Upgrade", "websocket")
		http.Error(w, "MQTT is served here over a WebSocket, with the subprotocol mqtt.", http.StatusUpgradeRequired)
		return
	}
	closing, done, refusal := s.config.Door.Open()
	if refusal != nil {
		http.Error(w, refusal.Message, refusal.Status)
		return
	}
	defer done()
	// Any origin may connect: callers prove themselves by token, never by cookie.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"mqtt"}, InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered.
	}
	s.serve(closing, websocket.NetConn(r.Context(), socket, websocket.MessageBinary), r)
}

// Serve speaks MQTT on a listener's connections. It returns when the listener is closed and they have ended.
func (s *Server) Serve(ctx context.Context, listener net.Listener) {
	var connections sync.WaitGroup
	defer connections.Wait()
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.config.Logger.WarnContext(ctx, "an MQTT connection could not be accepted", "error", err)
			time.Sleep(acceptPause)
			continue
		}
		closing, done, refusal := s.config.Door.Open()
		if refusal != nil {
			_ = conn.Close()
			continue
		}
		connections.Go(func() {
			defer done()
			s.serve(closing, conn, (&http.Request{Header: http.Header{}, RemoteAddr: conn.RemoteAddr().String()}).WithContext(ctx))
		})
	}
}

// displace makes c the holder of its session in this process, once the last one has saved and left.
func (s *Server) displace(c *connection) (release func()) {
	s.mu.Lock()
	last := s.holders[c.name]
	s.holders[c.name] = c
	s.mu.Unlock()
	if last != nil {
		last.end(errTakenOver)
		<-last.saved
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.holders[c.name] == c {
			delete(s.holders, c.name)
		}
	}
}

// window is how many messages a client may have in flight, given the most that it will take.
func window(receiveMaximum uint16) int {
	return int(min(cmp.Or(receiveMaximum, maxInFlight), maxInFlight))
}

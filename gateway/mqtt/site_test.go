package mqtt_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/eclipse/paho.golang/paho"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"go.uber.org/goleak"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
	"tidings/gateway/mqtt"
	"tidings/gateway/transport"
)

const patience = time.Minute

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type nameKey struct{}

func nameIn(ctx context.Context) string {
	name, _ := ctx.Value(nameKey{}).(string)
	return name
}

// A site is what its nodes share. A token is its holder's name, and the events of "feed" count from 1 to head.
type site struct {
	t       *testing.T
	timeout time.Duration
	head    atomic.Int64
	running atomic.Int64 // Subscriptions.
	sent    atomic.Int64 // Events that they have handed over.
	// These fail what they name, while they are set.
	limited, full, storeDown, broken, withdrawn atomic.Bool
	signOut                                     sync.Map // A context.CancelCauseFunc for each name.

	mu       sync.Mutex
	sessions map[string]*kept
}

type kept struct{ holder, state string }

func newSite(t *testing.T) *site { return &site{t: t, timeout: patience, sessions: map[string]*kept{}} }

func (*site) Owner(ctx context.Context) string { return nameIn(ctx) }
func (*site) Lifetime() time.Duration          { return time.Hour }

func (s *site) with(ctx context.Context, client string, use func(key string)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.storeDown.Load() {
		return errors.New("down")
	}
	use(nameIn(ctx) + "/" + client)
	return nil
}

func (s *site) Take(ctx context.Context, client, holder string) (state string, err error) {
	err = s.with(ctx, client, func(key string) {
		state = cmp.Or(s.sessions[key], &kept{}).state
		s.sessions[key] = &kept{holder, state}
	})
	return state, err
}

func (s *site) Save(ctx context.Context, client, holder, state string) (held bool, err error) {
	err = s.with(ctx, client, func(key string) {
		if held = s.sessions[key] != nil && s.sessions[key].holder == holder; held {
			s.sessions[key].state = state
		}
	})
	return held, err
}

func (s *site) Drop(ctx context.Context, client string) error {
	return s.with(ctx, client, func(key string) { delete(s.sessions, key) })
}

func (s *site) await(condition func() bool) {
	s.t.Helper()
	require.Eventually(s.t, condition, patience, time.Millisecond)
}

// awaitSaved waits until a session's state holds the text.
func (s *site) awaitSaved(key, text string) {
	s.t.Helper()
	s.await(func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.sessions[key] != nil && strings.Contains(s.sessions[key].state, text)
	})
}

// An operation's text is its id: feed, once, echo or big.
type operation struct {
	*site
	wire.Request
}

func (operation) Writes() int     { return 0 }
func (o operation) Resumes() bool { return o.Query == "feed" }

func (o operation) Kind() ast.Operation {
	if o.Query == "feed" || o.Query == "once" {
		return ast.Subscription
	}
	return ast.Query
}

func (o operation) Execute(ctx context.Context, dst []byte) []byte {
	if o.Query == "big" {
		return append(dst, strings.Repeat("x", 2000)...)
	}
	return fmt.Appendf(dst, "%s %s%s", nameIn(ctx), o.Variables, transport.CallerFrom(ctx).Header.Get("Save-Data"))
}

func (o operation) Subscribe(ctx context.Context, emit func(execute.Event) error) error {
	return emit(func(dst []byte) []byte { return o.Execute(ctx, dst) })
}

func (o operation) Resume(ctx context.Context, after string, emit func(execute.Event, string) error) error {
	at, err := strconv.ParseInt(cmp.Or(after, fmt.Sprint(o.head.Load())), 10, 64)
	if err != nil {
		return wire.Errorf(wire.BadUserInput, "no such cursor")
	}
	o.running.Add(1)
	defer o.running.Add(-1)
	for ctx.Err() == nil {
		if o.broken.Load() {
			return fmt.Errorf("%w: %w", execute.ErrBroken, wire.Errorf(wire.Internal, "gone"))
		}
		if at >= o.head.Load() {
			time.Sleep(time.Millisecond)
			continue
		}
		at++
		if err := emit(func(dst []byte) []byte { return fmt.Append(dst, nameIn(ctx), " ", at) }, fmt.Sprint(at)); err != nil {
			return err
		}
		o.sent.Add(1)
	}
	return ctx.Err()
}

// A node is one gateway of a site.
type node struct {
	*site
	address, url string
	close        func()
}

func (s *site) node() *node {
	refuseIf := func(set *atomic.Bool, code string) func(context.Context) error {
		return func(context.Context) error {
			if set.Load() {
				return &transport.Refusal{Status: http.StatusTooManyRequests, Code: code, Message: "too many", RetryAfter: time.Second}
			}
			return nil
		}
	}
	logger := slog.New(slog.DiscardHandler)
	gate := transport.NewServer(transport.Config{
		Logger: logger, Permit: refuseIf(&s.limited, "RATE_LIMITED"), Hold: refuseIf(&s.full, wire.LimitExceeded),
		Admit: func(ctx context.Context, caller transport.Caller) (context.Context, error) {
			name := strings.TrimPrefix(caller.Header.Get("Authorization"), "Bearer ")
			if name == "excess" {
				return nil, &transport.Refusal{Status: http.StatusServiceUnavailable, Code: wire.Unavailable, RetryAfter: time.Second}
			}
			if name == "expired" {
				return nil, &transport.Refusal{Status: http.StatusUnauthorized, Code: wire.Unauthenticated, Message: "expired"}
			}
			return context.WithValue(ctx, nameKey{}, name), nil
		},
		Sustain: func(ctx context.Context) context.Context {
			ctx, end := context.WithCancelCause(ctx)
			s.signOut.Store(nameIn(ctx), end)
			return ctx
		},
		Resolve: func(_ context.Context, asked transport.Document) (transport.Document, error) {
			if asked.ID == "unapproved" || s.withdrawn.Load() {
				return asked, &transport.Refusal{Code: wire.QueryNotInList, Message: "not approved"}
			}
			return transport.Document{Query: asked.ID}, nil
		},
		Prepare: func(r wire.Request) (transport.Operation, error) { return operation{s, r}, nil },
	})
	server := mqtt.NewServer(mqtt.Config{Door: gate.Door(), Sessions: s, Logger: logger, Init: s.timeout, Write: s.timeout})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(context.Background(), listener) })
	web := httptest.NewServer(server)
	s.t.Cleanup(func() {
		_ = listener.Close()
		gate.Close()
		serving.Wait()
		web.Close()
	})
	return &node{s, listener.Addr().String(), web.URL, gate.Close}
}

// A client is Paho's for MQTT 5. It acknowledges only when told to.
type client struct {
	*paho.Client
	t        *testing.T
	conn     net.Conn
	connack  *paho.Connack
	messages chan *paho.Publish
	reasons  chan *paho.Disconnect
}

func lasting(c *paho.Connect) {
	c.CleanStart, c.Properties.SessionExpiryInterval = false, new(uint32(60))
}

// dial returns a client whose connack says whether it got in.
func (n *node) dial(token string, options ...func(*paho.Connect)) *client {
	conn, err := net.Dial("tcp", n.address)
	require.NoError(n.t, err)
	c := &client{t: n.t, conn: conn, messages: make(chan *paho.Publish, 1000), reasons: make(chan *paho.Disconnect, 1)}
	c.Client = paho.NewClient(paho.ClientConfig{
		Conn: conn, EnableManualAcknowledgment: true, SendAcksInterval: time.Millisecond, PacketTimeout: patience,
		OnServerDisconnect: func(reason *paho.Disconnect) { c.reasons <- reason },
		OnPublishReceived: []func(paho.PublishReceived) (bool, error){func(received paho.PublishReceived) (bool, error) {
			c.messages <- received.Packet
			return true, nil
		}},
	})
	connect := &paho.Connect{
		ClientID: "phone", CleanStart: true, Password: []byte(token), PasswordFlag: token != "",
		Properties: &paho.ConnectProperties{RequestProblemInfo: true},
	}
	for _, option := range options {
		option(connect)
	}
	c.connack, err = c.Connect(n.t.Context(), connect)
	require.NotNil(n.t, c.connack, err)
	n.t.Cleanup(c.drop)
	return c
}

func (c *client) drop() {
	_ = c.conn.Close()
	<-c.Done()
}

func (c *client) subscribe(topic string) *paho.Suback {
	c.t.Helper()
	ack, err := c.Subscribe(c.t.Context(), &paho.Subscribe{Subscriptions: []paho.SubscribeOptions{{Topic: topic, QoS: 1}}})
	require.NotNil(c.t, ack, err)
	return ack
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return value
}

// peek returns the next message, and next acknowledges it too.
func (c *client) peek() *paho.Publish { return receive(c.t, c.messages) }

func (c *client) next() string {
	c.t.Helper()
	message := c.peek()
	require.NoError(c.t, c.Ack(message))
	return string(message.Payload)
}

func (c *client) reason() byte { return receive(c.t, c.reasons).ReasonCode }

func (c *client) request(topic, to, body string) byte {
	c.t.Helper()
	ack, err := c.Publish(c.t.Context(), &paho.Publish{
		Topic: topic, QoS: 1, Payload: []byte(body), Properties: &paho.PublishProperties{ResponseTopic: to, CorrelationData: []byte("7")},
	})
	require.NotNil(c.t, ack, err)
	return ack.ReasonCode
}

package transport

import (
	"context"
	"encoding/json"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"tidings/gateway/internal/wire"
)

// maxReasonBytes is what a close frame has room for.
const maxReasonBytes = 123

// leavePatience is how long a socket that is sent away may take to answer its queries and mutations.
const leavePatience = 3 * time.Second

// A socket is one graphql-transport-ws connection. It has no queue: whoever has
// a message writes it, so a slow client slows only its own operations.
type socket struct {
	*Server
	conn    *websocket.Conn
	closed  sync.Once
	workers sync.WaitGroup

	operationsMu sync.Mutex
	operations   map[string]context.CancelFunc

	answering sync.RWMutex // shared by the queries and mutations that are running
	left      bool
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if refusal := s.startStream(socketStream); refusal != nil {
		refuse(w, mediaJSON, refusal)
		return
	}
	// Any origin may connect: callers prove themselves by token, never by cookie.
	conn, err := websocket.Accept(smallBuffers{w}, r, &websocket.AcceptOptions{
		Subprotocols: []string{wire.Subprotocol}, InsecureSkipVerify: true,
		// Context takeover would save more, and keep a compressor of a megabyte for each socket.
		CompressionMode: websocket.CompressionNoContextTakeover, CompressionThreshold: minCompressedBytes,
	})
	if err != nil {
		s.endStream(socketStream)
		return // Accept has answered.
	}
	conn.SetReadLimit(maxRequestBytes)
	k := &socket{Server: s, conn: conn, operations: map[string]context.CancelFunc{}}
	ctx, cancel := context.WithCancel(context.WithoutCancel(r.Context()))
	detach := context.AfterFunc(r.Context(), cancel)
	stay := s.onClose(ctx, func() { k.leave(websocket.StatusGoingAway, "The server is shutting down") })
	finish := func() {
		stay()
		cancel()
		k.close(websocket.StatusGoingAway, "")
		k.workers.Wait()
		s.endStream(socketStream)
	}
	detached := false
	defer func() {
		if !detached {
			finish()
		}
	}()

	admitted := k.handshake(ctx, r)
	if detached = admitted != nil && s.config.DetachSockets && detach(); detached {
		go func() {
			defer finish()
			k.attend(ctx, admitted)
		}()
	} else if admitted != nil {
		k.attend(ctx, admitted)
	}
}

// attend serves an admitted caller until the socket closes.
func (k *socket) attend(ctx, admitted context.Context) {
	defer func() {
		if cause := recover(); cause != nil {
			k.config.Logger.ErrorContext(ctx, "socket panicked", "panic", cause, "stack", string(debug.Stack()))
		}
	}()
	defer context.AfterFunc(admitted, func() {
		if ctx.Err() == nil {
			k.close(wire.CloseForbidden, context.Cause(admitted).Error())
		}
	})()
	pinged, stop := context.WithCancel(admitted)
	defer stop()
	k.keepAlive(pinged, func() { k.ping(ctx) })
	k.serve(ctx, admitted)
}

// handshake returns the caller's context, or nil once the socket is closed.
func (k *socket) handshake(ctx context.Context, r *http.Request) context.Context {
	if k.conn.Subprotocol() != wire.Subprotocol {
		k.close(wire.CloseBadSubprotocol, "The subprotocol must be "+wire.Subprotocol)
		return nil
	}
	timeout := time.AfterFunc(k.config.Timing.Init, func() { k.close(wire.CloseInitTimeout, "Connection initialisation timeout") })
	message, ok := k.read(ctx)
	timeout.Stop()
	if !ok {
		return nil
	}
	if message.Type != wire.MessageInit {
		k.close(wire.CloseUnauthorized, "Unauthorized")
		return nil
	}
	caller, ok := socketCaller(r, message.Payload)
	if !ok {
		k.close(wire.CloseBadRequest, "The payload of connection_init must be an object")
		return nil
	}
	admitted, refusal := k.admit(ctx, caller)
	if refusal == nil {
		refusal = k.hold(admitted)
	}
	if refusal != nil {
		k.close(closeCode(refusal), refusal.Message)
		return nil
	}
	if k.write(ctx, []byte(`{"type":"connection_ack"}`)) != nil {
		return nil
	}
	return k.config.Sustain(admitted)
}

// closeCode avoids 4401 and 4429, after which graphql-ws clients give up.
func closeCode(refusal *Refusal) websocket.StatusCode {
	switch refusal.status() {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return websocket.StatusTryAgainLater
	case http.StatusInternalServerError:
		return wire.CloseInternal
	default:
		return wire.CloseForbidden
	}
}

func (k *socket) serve(ctx, admitted context.Context) {
	for {
		message, ok := k.read(ctx)
		switch {
		case !ok:
			return
		case message.Type == wire.MessageInit:
			k.close(wire.CloseRepeatedInit, "Too many initialisation requests")
		case message.Type == wire.MessageSubscribe:
			k.start(ctx, admitted, message)
		default:
			k.stop(message.ID)
		}
	}
}

// read answers pings, and returns the next init, subscribe or complete.
func (k *socket) read(ctx context.Context) (wire.Message, bool) {
	for {
		_, data, err := k.conn.Read(ctx)
		if err != nil {
			return wire.Message{}, false
		}
		var message wire.Message
		err = json.Unmarshal(data, &message)
		switch kind := message.Type; {
		case err != nil:
			k.close(wire.CloseBadRequest, "A message must be a JSON object whose type and id are strings")
		case kind == wire.MessagePing:
			_ = k.write(ctx, []byte(`{"type":"pong"}`))
		case kind == wire.MessagePong:
		case kind == wire.MessageInit, message.ID != "" && (kind == wire.MessageSubscribe || kind == wire.MessageComplete):
			return message, true
		default:
			k.close(wire.CloseBadRequest, "The message has an unknown type, or no id")
		}
	}
}

// write drops a client that does not take the message in time. Cancelling a
// write would close the socket for every operation, so ctx only forbids one.
func (k *socket) write(ctx context.Context, message []byte) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), k.config.Timing.Write)
	defer cancel()
	err := k.conn.Write(ctx, websocket.MessageText, message)
	if err != nil {
		k.drop()
	}
	return err
}

func (k *socket) ping(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, k.config.Timing.Write)
	defer cancel()
	if k.conn.Ping(ctx) != nil {
		k.drop()
	}
}

// leave is close for a client that should come back. It would send its
// unanswered mutations again, so those that have begun finish, and no more begin.
func (k *socket) leave(code websocket.StatusCode, reason string) {
	defer time.AfterFunc(leavePatience, func() { k.close(code, reason) }).Stop()
	k.answering.Lock()
	k.left = true
	k.answering.Unlock()
	k.close(code, reason)
}

// close says why, and waits a few seconds at most for the client to agree.
func (k *socket) close(code websocket.StatusCode, reason string) {
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")
	k.closed.Do(func() { _ = k.conn.Close(code, reason) })
}

// drop closes at once, unless a close with a reason is already under way.
func (k *socket) drop() {
	k.closed.Do(func() { _ = k.conn.CloseNow() })
}

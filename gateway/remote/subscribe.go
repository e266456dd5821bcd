package remote

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tidings/gateway/internal/wire"
)

// Subscribe opens a socket for the one subscription, since a socket carries
// one caller's credentials. It reads only as fast as its events are taken.
func (s *Subgraph) Subscribe(ctx context.Context, r wire.Request) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if err := s.stream(ctx, r, yield); err != nil && ctx.Err() == nil {
			yield(nil, err)
		}
	}
}

func (s *Subgraph) stream(ctx context.Context, r wire.Request, yield func([]byte, error) bool) error {
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.CloseNow() }()
	payload, err := json.Marshal(r)
	if err != nil {
		return err
	}
	if err := wsjson.Write(ctx, conn, wire.Message{ID: "1", Type: wire.MessageSubscribe, Payload: payload}); err != nil {
		return err
	}
	for {
		message, err := receive(ctx, conn)
		if err != nil {
			return err
		}
		switch message.Type {
		case wire.MessageNext:
			if !yield(message.Payload, nil) {
				return nil
			}
		case wire.MessageComplete:
			return nil
		default:
			var errs wire.Errors
			if message.Type == wire.MessageError && json.Unmarshal(message.Payload, &errs) == nil && len(errs) > 0 {
				return errs
			}
			return fmt.Errorf("unexpected %q message", message.Type)
		}
	}
}

func (s *Subgraph) connect(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	header := s.header(ctx)
	//nolint:bodyclose // Dial closes the body.
	conn, response, err := websocket.Dial(ctx, s.url, &websocket.DialOptions{
		HTTPClient: s.client, HTTPHeader: header, Subprotocols: []string{wire.Subprotocol},
	})
	if err != nil {
		if response != nil && response.Body != nil {
			body, _ := io.ReadAll(response.Body)
			if errs := wire.ParseErrors(body); errs != nil {
				return nil, errs
			}
		}
		return nil, err
	}
	conn.SetReadLimit(maxResponseBytes)

	params := map[string]string{}
	for name, values := range header {
		params[name] = strings.Join(values, ", ")
	}
	if err := initialise(ctx, conn, params); err != nil {
		_ = conn.CloseNow()
		return nil, err
	}
	return conn, nil
}

func initialise(ctx context.Context, conn *websocket.Conn, params map[string]string) error {
	payload, err := json.Marshal(params)
	if err != nil {
		return err
	}
	if err := wsjson.Write(ctx, conn, wire.Message{Type: wire.MessageInit, Payload: payload}); err != nil {
		return err
	}
	message, err := receive(ctx, conn)
	switch code := websocket.CloseStatus(err); {
	case code == wire.CloseUnauthorized || code == wire.CloseForbidden:
		return wire.Errorf(wire.Unauthenticated, "The credentials were not accepted.")
	case err == nil && message.Type != wire.MessageAck:
		return fmt.Errorf("unexpected %q message", message.Type)
	}
	return err
}

// receive answers pings, and returns the next message of any other type.
func receive(ctx context.Context, conn *websocket.Conn) (wire.Message, error) {
	for {
		var message wire.Message
		err := wsjson.Read(ctx, conn, &message)
		if err == nil && message.Type == wire.MessagePing {
			err = wsjson.Write(ctx, conn, wire.Message{Type: wire.MessagePong})
		}
		if err != nil || message.Type != wire.MessagePing && message.Type != wire.MessagePong {
			return message, err
		}
	}
}

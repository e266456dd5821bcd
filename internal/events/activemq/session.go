package activemq

import (
	"context"
	"errors"
	"net"
	"strconv"
	"time"

	"github.com/go-stomp/stomp/v3"
	"github.com/go-stomp/stomp/v3/frame"
)

// patience bounds each exchange with the broker.
const patience = 8 * time.Second

var errClosed = errors.New("the connection to the broker is closed")

// session is one STOMP connection. The driver takes no contexts and does not recover from a failure,
// so any failure or delay ends the session, and the broker takes back what was not acknowledged.
type session struct {
	conn *stomp.Conn
	life context.Context // The socket closes when this ends.
	end  context.CancelCauseFunc
}

// socket ends its session when the driver gives up on it.
type socket struct {
	net.Conn
	end context.CancelCauseFunc
}

func (s socket) Close() error {
	s.end(errClosed)
	return nil
}

func (s *session) alive() bool { return s != nil && s.life.Err() == nil }

// await returns what the channel gives next, or ends the session if that does not come in time.
func await[T any](ctx context.Context, s *session, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
		return value, nil
	case <-s.life.Done():
	case <-ctx.Done():
		s.end(ctx.Err())
	case <-time.After(patience):
		s.end(errors.New("the broker did not answer in time"))
	}
	return value, context.Cause(s.life)
}

// do makes calls to the driver.
func (s *session) do(ctx context.Context, calls func() error) error {
	result := make(chan error, 1)
	go func() { result <- calls() }()
	failure, err := await(ctx, s, result)
	if failure != nil {
		s.end(failure)
		return failure
	}
	return err
}

// subscribe returns a channel of a destination's messages. The broker sends at most prefetch that are
// not acknowledged, and the channel has room for them, because the driver stalls unless it is read.
func (s *session) subscribe(ctx context.Context, destination string, ack stomp.AckMode, prefetch int, headers ...string) (<-chan *stomp.Message, error) {
	messages := make(chan *stomp.Message, prefetch)
	return messages, s.do(ctx, func() error {
		subscription, err := s.conn.Subscribe(destination, ack, with("activemq.prefetchSize", strconv.Itoa(prefetch)), with(headers...))
		if err == nil {
			go s.forward(subscription, messages)
		}
		return err
	})
}

func (s *session) forward(from *stomp.Subscription, to chan<- *stomp.Message) {
	for message := range from.C {
		if message.Err != nil {
			s.end(message.Err)
			continue
		}
		select {
		case to <- message:
		case <-s.life.Done():
		}
	}
}

// ack waits for no receipt: losing an acknowledgement only repeats a delivery.
func (s *session) ack(ctx context.Context, messages ...*stomp.Message) error {
	return s.do(ctx, func() error {
		for _, message := range messages {
			if err := s.conn.Ack(message); err != nil {
				return err
			}
		}
		return nil
	})
}

// close lets the broker read the last acknowledgements, and ends the session.
func (s *session) close() {
	if s.alive() {
		ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
		defer cancel()
		_ = s.do(ctx, s.conn.Disconnect)
		s.end(errClosed)
	}
}

// with adds headers to a frame. They alternate between names and values.
func with(headers ...string) func(*frame.Frame) error {
	return func(f *frame.Frame) error {
		f.Header.AddHeader(frame.NewHeader(headers...))
		return nil
	}
}

// gather returns the first message and those that are waiting behind it, up to limit in all.
func gather(first *stomp.Message, rest <-chan *stomp.Message, limit int) []*stomp.Message {
	messages := []*stomp.Message{first}
	for len(messages) < limit {
		select {
		case message := <-rest:
			messages = append(messages, message)
		default:
			return messages
		}
	}
	return messages
}

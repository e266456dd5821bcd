package mqtt

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mochi-mqtt/server/v2/packets"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/execute"
	"tidings/gateway/internal/wire"
	"tidings/gateway/transport"
)

// gap is the extensions.code of the message that stands for events which cannot be replayed.
const gap = "GAP"

// A subscription is a place with its running operation. subscriptionsMu guards its Cursor and ended.
type subscription struct {
	place
	asked topic
	stop  context.CancelFunc
	ended bool
}

// subscribe saves the new subscriptions before it grants them, and starts them after.
func (c *connection) subscribe(ctx context.Context, packet packets.Packet) error {
	switch code := packet.SubscribeValidate(); {
	case code != packets.CodeSuccess:
		return code
	case len(packet.Properties.SubscriptionIdentifier) > 0:
		return packets.ErrSubscriptionIdentifiersNotSupported
	case len(packet.Filters) > maxSubscriptions:
		return errTooMany
	}
	ack := packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Suback}, PacketID: packet.PacketID}
	var granted []func()
	for _, filter := range packet.Filters {
		code := min(filter.Qos, 1)
		switch run, err := c.grant(ctx, filter.Filter, code); {
		case err != nil && c.modern():
			code, ack.Properties = reasonFor(err).Code, explain(err)
		case err != nil:
			code = packets.ErrUnspecifiedError.Code
		case run != nil:
			granted = append(granted, run)
		}
		ack.ReasonCodes = append(ack.ReasonCodes, code)
	}
	if err := c.saveNow(ctx); err != nil {
		return err
	}
	if err := c.write(ctx, ack); err != nil {
		return err
	}
	for _, run := range granted {
		c.start(ctx, run)
	}
	return nil
}

// grant adds a subscription, and returns what runs it, unless there is nothing new to run.
func (c *connection) grant(ctx context.Context, name string, qos byte) (run func(), err error) {
	if forResponses(name) {
		return nil, nil
	}
	asked, err := parseTopic(name)
	if err != nil {
		return nil, err
	}
	c.subscriptionsMu.Lock()
	last, known := c.subscriptions[asked.stream()]
	running, full := known && !last.ended && last.Topic == name && last.QoS == qos, len(c.subscriptions) >= maxSubscriptions
	cursor := asked.after
	if known && (cursor == "" || last.Topic == name) {
		cursor = last.Cursor
	}
	c.subscriptionsMu.Unlock()
	switch {
	case running:
		return nil, nil
	case full && !known:
		return nil, errTooMany
	}
	op, err := c.prepare(ctx, asked)
	if err != nil {
		return nil, err
	}
	ctx, s := c.add(ctx, place{name, qos, cursor}, asked)
	return func() { c.finish(ctx, s, c.stream(ctx, s, op, cursor, known || c.resuming)) }, nil
}

// restore starts again the subscriptions of a session, by the rules of today.
func (c *connection) restore(ctx context.Context, kept []place) {
	for _, p := range kept {
		asked, err := parseTopic(p.Topic)
		if err != nil {
			continue
		}
		ctx, s := c.add(ctx, p, asked)
		c.start(ctx, func() {
			op, err := c.prepareInTurn(ctx, asked)
			if err == nil {
				err = c.stream(ctx, s, op, p.Cursor, true)
			}
			c.finish(ctx, s, err)
		})
	}
}

// add puts a subscription in the place of any other to its stream.
func (c *connection) add(ctx context.Context, p place, asked topic) (context.Context, *subscription) {
	ctx, stop := context.WithCancel(ctx)
	s := &subscription{place: p, asked: asked, stop: stop}
	c.change(func() {
		c.remove(asked.stream())
		c.subscriptions[asked.stream()] = s
	})
	return ctx, s
}

// remove needs subscriptionsMu.
func (c *connection) remove(stream string) {
	if s := c.subscriptions[stream]; s != nil {
		s.stop()
		delete(c.subscriptions, stream)
	}
}

func (c *connection) prepare(ctx context.Context, asked topic) (transport.Operation, error) {
	op, err := c.config.Door.Prepare(ctx, asked.document, asked.variables)
	if err == nil && op.Kind() != ast.Subscription {
		return nil, wire.Errorf(wire.BadRequest, "This is a %s: publish to its topic, with a response topic.", op.Kind())
	}
	return op, err
}

// prepareInTurn waits out a rate limit, since no SUBACK can tell the client to.
func (c *connection) prepareInTurn(ctx context.Context, asked topic) (transport.Operation, error) {
	for {
		op, err := c.prepare(ctx, asked)
		refusal, ok := errors.AsType[*transport.Refusal](err)
		if !ok || refusal.RetryAfter == 0 {
			return op, err
		}
		select {
		case <-time.After(refusal.RetryAfter):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// stream publishes an operation's events. A client that expects to carry on is told if there is nowhere to carry on from.
func (c *connection) stream(ctx context.Context, s *subscription, op transport.Operation, after string, expected bool) error {
	if expected && after == "" && transport.Resumes(op) {
		notice := wire.Errorf(gap, "There is no cursor to resume from, so events start from now. Fetch what came before.")
		if err := c.publish(ctx, s.message(notice.Response()), func() {}); err != nil {
			return err
		}
	}
	return transport.Run(ctx, op, after, func(event execute.Event, cursor string) error {
		return c.publish(ctx, s.message(event(nil)), func() {
			c.change(func() { s.Cursor = cmp.Or(cursor, s.Cursor) })
		})
	})
}

// finish tells the client how a subscription ended: by any errors, and then an empty message.
// After a failure that will pass, it is the connection that ends, and the session stays.
func (c *connection) finish(ctx context.Context, s *subscription, err error) {
	refusal, refused := errors.AsType[*transport.Refusal](err)
	switch {
	case ctx.Err() != nil, errors.Is(err, errGone):
		return
	case err == nil:
	case errors.Is(err, execute.ErrBroken), refused && refusal.Status >= http.StatusInternalServerError, shown(err).Has(wire.Unavailable):
		c.end(because(packets.ErrServerBusy, "A stream broke: connect again."))
		return
	case c.lasting && shown(err).Has(wire.Unauthenticated):
		c.end(because(packets.ErrNotAuthorized, err.Error()))
		return
	default:
		if c.publish(ctx, s.message(shown(err).Response()), func() {}) != nil {
			return
		}
	}
	c.change(func() { s.ended = true })
	_ = c.publish(ctx, s.message(nil), func() {
		c.change(func() {
			if c.subscriptions[s.asked.stream()] == s {
				c.remove(s.asked.stream())
			}
		})
	})
}

func (s *subscription) message(payload []byte) packets.Packet {
	return packets.Packet{FixedHeader: packets.FixedHeader{Qos: s.QoS}, TopicName: s.Topic, Payload: payload}
}

func (c *connection) unsubscribe(ctx context.Context, packet packets.Packet) error {
	if code := packet.UnsubscribeValidate(); code != packets.CodeSuccess {
		return code
	}
	ack := packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Unsuback}, PacketID: packet.PacketID}
	for _, filter := range packet.Filters {
		code := packets.CodeSuccess
		if !forResponses(filter.Filter) {
			asked, err := parseTopic(filter.Filter)
			c.change(func() {
				if err != nil || c.subscriptions[asked.stream()] == nil {
					code = packets.CodeNoSubscriptionExisted
				} else {
					c.remove(asked.stream())
				}
			})
		}
		ack.ReasonCodes = append(ack.ReasonCodes, code.Code)
	}
	if err := c.saveNow(ctx); err != nil {
		return err
	}
	return c.write(ctx, ack)
}

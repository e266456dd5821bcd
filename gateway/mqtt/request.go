package mqtt

import (
	"bytes"
	"context"
	"fmt"

	"github.com/mochi-mqtt/server/v2/packets"
	"github.com/vektah/gqlparser/v2/ast"

	"tidings/gateway/internal/wire"
)

// request takes a client's PUBLISH, which can only be a query or a mutation. They run one at a time, in order.
func (c *connection) request(ctx context.Context, packet packets.Packet) error {
	switch code := packet.PublishValidate(0); {
	case code != packets.CodeSuccess:
		return code
	case !c.modern():
		return packets.ErrNotAuthorized // It has no way to a response, nor to a refusal.
	case packet.FixedHeader.Retain:
		return packets.ErrRetainNotSupported
	case packet.FixedHeader.Qos > 1:
		return packets.ErrQosNotSupported
	}
	if c.requests == nil {
		c.requests = make(chan packets.Packet, maxInFlight)
		c.start(ctx, func() { c.answerAll(ctx) })
	}
	select {
	case c.requests <- packet:
		return nil
	default:
		return because(packets.ErrReceiveMaximum, fmt.Sprintf("At most %d requests may wait for their responses.", maxInFlight))
	}
}

func (c *connection) answerAll(ctx context.Context) {
	for {
		select {
		case request := <-c.requests:
			if err := c.answer(ctx, request); err != nil && ctx.Err() == nil {
				c.end(err)
			}
		case <-ctx.Done():
			return
		}
	}
}

// answer acknowledges a request only when it has run, so that a client sends again one that was cut short.
func (c *connection) answer(ctx context.Context, request packets.Packet) error {
	qos, to := request.FixedHeader.Qos, request.Properties.ResponseTopic
	ack := packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Puback}, PacketID: request.PacketID}
	asked, err := parseTopic(request.TopicName)
	if err == nil && !forResponses(to) {
		err = because(packets.ErrTopicNameInvalid, fmt.Sprintf("A request needs a response topic with the level %q, such as %[1]s/1.", responseLevel))
	}
	if err != nil {
		if qos == 0 {
			return because(packets.ErrTopicNameInvalid, err.Error())
		}
		ack.ReasonCode, ack.Properties = packets.ErrTopicNameInvalid.Code, explain(err)
		return c.write(ctx, ack)
	}
	if body := bytes.TrimSpace(request.Payload); len(body) > 0 {
		asked.variables = body
	}
	response := c.execute(ctx, asked)
	if qos > 0 {
		if err := c.write(ctx, ack); err != nil {
			return err
		}
	}
	return c.publish(ctx, packets.Packet{
		FixedHeader: packets.FixedHeader{Qos: qos}, TopicName: to, Payload: response,
		Properties: packets.Properties{CorrelationData: request.Properties.CorrelationData},
	}, func() {})
}

func (c *connection) execute(ctx context.Context, asked topic) []byte {
	op, err := c.config.Door.Prepare(ctx, asked.document, asked.variables)
	if err != nil {
		return shown(err).Response()
	}
	if op.Kind() == ast.Subscription {
		return wire.Errorf(wire.BadRequest, "This is a subscription: subscribe to its topic.").Response()
	}
	return op.Execute(ctx, nil)
}

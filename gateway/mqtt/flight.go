package mqtt

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mochi-mqtt/server/v2/packets"

	"tidings/gateway/internal/wire"
)

// flight is the messages that a client has not acknowledged, oldest first. A message counts as
// received only once all before it are, so a cursor never passes one that was lost.
type flight struct {
	sending sync.Mutex // Keeps the messages in the order in which they are written.
	room    chan struct{}

	mu       sync.Mutex
	messages []message
	lastID   uint16
	timeout  time.Duration
	overdue  *time.Timer
}

type message struct {
	id           uint16
	acknowledged bool
	received     func()
}

// open sets how many messages there may be, and what happens when the oldest has waited too long.
func (f *flight) open(size int, timeout time.Duration, overdue func()) {
	f.room, f.timeout, f.overdue = make(chan struct{}, size), timeout, time.AfterFunc(timeout, overdue)
	f.overdue.Stop()
}

func (f *flight) close() { f.overdue.Stop() }

// add returns the id of a new message, for which there must be room.
func (f *flight) add(received func()) uint16 {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lastID = max(f.lastID+1, 1)
	f.messages = append(f.messages, message{id: f.lastID, received: received})
	return f.lastID
}

// written starts the clock of a message, unless it is behind another. A long write has its own deadlines.
func (f *flight) written(id uint16) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.messages) > 0 && f.messages[0].id == id {
		f.overdue.Reset(f.timeout)
	}
}

func (f *flight) acknowledge(id uint16) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := slices.IndexFunc(f.messages, func(m message) bool { return m.id == id }); i >= 0 {
		f.messages[i].acknowledged = true
	}
	for len(f.messages) > 0 && f.messages[0].acknowledged {
		f.messages[0].received()
		f.messages = slices.Delete(f.messages, 0, 1)
		<-f.room
		if f.overdue.Stop(); len(f.messages) > 0 {
			f.overdue.Reset(f.timeout)
		}
	}
}

// publish sends a message when there is room for it, and calls received once the client has it.
func (c *connection) publish(ctx context.Context, packet packets.Packet, received func()) error {
	f, confirmed := &c.flight, packet.FixedHeader.Qos > 0
	if confirmed {
		select {
		case f.room <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	f.sending.Lock()
	defer f.sending.Unlock()
	if ctx.Err() != nil {
		if confirmed {
			<-f.room
		}
		return ctx.Err()
	}
	if confirmed {
		packet.PacketID = f.add(received)
		defer f.written(packet.PacketID)
	}
	packet.FixedHeader.Type = packets.Publish
	err := c.client.WritePacket(packet)
	if errors.Is(err, packets.ErrPacketTooLarge) {
		// The protocol would have it dropped in silence.
		packet.Payload = wire.Errorf(wire.LimitExceeded, "A message is over your maximum packet size.").Response()
		err = c.client.WritePacket(packet)
	}
	if err != nil {
		c.end(err)
		return errGone
	}
	if !confirmed {
		received()
	}
	return nil
}

package mqtt

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	broker "github.com/mochi-mqtt/server/v2"
	"github.com/mochi-mqtt/server/v2/packets"
)

const (
	// pieceBytes is little enough for the slowest link to take within the deadline.
	pieceBytes = 32 << 10
	// farewellTimeout is how long a client may take to accept the reason that it is disconnected.
	farewellTimeout = 2 * time.Second
)

// A connection is one client. It queues no message: whoever has one waits for room in flight, so a
// slow client slows only its own operations.
type connection struct {
	*Server
	conn   net.Conn
	client *broker.Client
	// end's cause is told to the client if it is a packets.Code.
	end     context.CancelCauseFunc
	workers sync.WaitGroup

	session
	flight   flight
	requests chan packets.Packet // Made for the first.
}

// serve runs a connection to its end. r says where it came from.
func (s *Server) serve(closing context.Context, conn net.Conn, r *http.Request) {
	ctx, end := context.WithCancelCause(r.Context())
	c := &connection{Server: s, conn: conn, end: end, session: newSession()}
	c.client = s.broker.NewClient(paced{conn, s.config.Write}, "", "", false)
	defer c.workers.Wait()
	defer c.client.Stop(nil)
	defer end(nil)
	defer c.survive(ctx)

	interrupt := context.AfterFunc(closing, func() { c.client.Stop(nil) })
	connect, err := c.read(s.config.Init)
	if !interrupt() || err != nil || connect.FixedHeader.Type != packets.Connect {
		return
	}
	defer context.AfterFunc(closing, func() { end(errShuttingDown) })()
	admitted, err := c.admit(ctx, connect, r)
	if err != nil {
		c.refuse(err)
		return
	}
	defer context.AfterFunc(admitted, func() { end(because(packets.ErrNotAuthorized, context.Cause(admitted).Error())) })()
	if c.attend(ctx, admitted) {
		c.farewell(context.Cause(ctx))
	}
}

// attend serves an admitted caller until ctx ends and the session is saved. It reports whether they were let in.
func (c *connection) attend(ctx, admitted context.Context) bool {
	defer close(c.saved)
	if c.name.owner != "" {
		defer c.displace(c)()
	}
	operations, cancel := context.WithCancel(admitted)
	defer cancel()
	context.AfterFunc(ctx, cancel) // in case Admit's context is not the connection's child

	kept, present, err := c.open(operations)
	if err != nil {
		c.refuse(errStoreDown)
		return false
	}
	c.flight.open(window(c.client.Properties.Props.ReceiveMaximum), c.config.Write, func() { c.end(errTooSlow) })
	defer c.flight.close()
	if c.accept(present) != nil {
		return false
	}
	c.restore(operations, kept)
	c.start(operations, func() { c.end(c.listen(operations)) })
	c.keepSaving(operations)
	<-ctx.Done()
	return true
}

// start runs work beside the rest of the connection's.
func (c *connection) start(ctx context.Context, work func()) {
	c.workers.Go(func() {
		defer c.survive(ctx)
		work()
	})
}

// survive keeps a panic to its connection.
func (c *connection) survive(ctx context.Context) {
	if cause := recover(); cause != nil {
		c.config.Logger.ErrorContext(ctx, "MQTT connection panicked", "panic", cause, "stack", string(debug.Stack()))
		c.end(errInternal)
	}
}

// listen handles the client's packets, and returns why there will be no more.
func (c *connection) listen(ctx context.Context) error {
	patience := time.Duration(c.client.State.Keepalive) * time.Second * 3 / 2
	for {
		packet, err := c.read(patience)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return packets.ErrKeepAliveTimeout
		}
		if err != nil {
			return err
		}
		switch packet.FixedHeader.Type {
		case packets.Puback:
			c.flight.acknowledge(packet.PacketID)
		case packets.Pingreq:
			err = c.write(ctx, packets.Packet{FixedHeader: packets.FixedHeader{Type: packets.Pingresp}})
		case packets.Subscribe:
			err = c.subscribe(ctx, packet)
		case packets.Unsubscribe:
			err = c.unsubscribe(ctx, packet)
		case packets.Publish:
			err = c.request(ctx, packet)
		case packets.Disconnect:
			c.leaving.Store(packet.Properties.SessionExpiryIntervalFlag && packet.Properties.SessionExpiryInterval == 0)
			return net.ErrClosed
		default:
			return packets.ErrProtocolViolation
		}
		// Once ctx has ended the reason is another's to give, and acknowledgements still count.
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
}

func (c *connection) read(patience time.Duration) (_ packets.Packet, err error) {
	defer func() {
		if recover() != nil { // The library reads past the end of some truncated packets.
			err = packets.ErrMalformedPacket
		}
	}()
	_ = c.conn.SetReadDeadline(time.Now().Add(patience))
	var header packets.FixedHeader
	if err := c.client.ReadFixedHeader(&header); err != nil {
		return packets.Packet{}, err
	}
	return c.client.ReadPacket(&header)
}

// write drops a client that does not take the packet in time.
func (c *connection) write(ctx context.Context, packet packets.Packet) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := c.client.WritePacket(packet)
	if err != nil && !errors.Is(err, packets.ErrPacketTooLarge) {
		c.end(err)
	}
	return err
}

func (c *connection) modern() bool { return c.client.Properties.ProtocolVersion == 5 }

// farewell says why the connection ends, which only MQTT 5 can.
func (c *connection) farewell(cause error) {
	if reason, ok := errors.AsType[packets.Code](cause); ok && c.modern() {
		defer time.AfterFunc(farewellTimeout, func() { c.client.Stop(nil) }).Stop()
		_ = c.client.WritePacket(packets.Packet{
			FixedHeader: packets.FixedHeader{Type: packets.Disconnect},
			ReasonCode:  reason.Code, Properties: packets.Properties{ReasonString: brief(reason.Reason)},
		})
	}
}

// paced gives each piece of a write its own deadline.
type paced struct {
	net.Conn
	timeout time.Duration
}

func (p paced) Write(packet []byte) (written int, err error) {
	defer p.SetWriteDeadline(time.Time{}) //nolint:errcheck // It fails only on a closed connection.
	for piece := range slices.Chunk(packet, pieceBytes) {
		_ = p.SetWriteDeadline(time.Now().Add(p.timeout))
		n, err := p.Conn.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

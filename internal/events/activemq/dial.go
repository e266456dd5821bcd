package activemq

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync/atomic"
	"time"

	"github.com/go-stomp/stomp/v3"

	"tidings/internal/config"
)

const (
	dialTimeout = 3 * time.Second
	// The driver beats 5 seconds sooner than it promises, and waits only that long for a commit's
	// receipt. One that comes later wedges it, so patience must run out first.
	sendBeat    = patience + 7*time.Second
	receiveBeat = 2 * time.Second
)

// dialer opens sessions with whichever broker answers.
type dialer struct {
	settings config.ActiveMQ
	secure   *tls.Config
	log      *slog.Logger
	life     context.Context // Of all its sessions.
	first    atomic.Int64    // The index of the address to try first.
}

func (d *dialer) dial(ctx context.Context) (*session, error) {
	if d.life.Err() != nil {
		return nil, errClosed
	}
	var failures []error
	first, count := int(d.first.Load()), len(d.settings.Addresses)
	for i := first; i < first+count && ctx.Err() == nil; i++ {
		address := d.settings.Addresses[i%count]
		s, err := d.connect(ctx, address)
		if err == nil {
			return s, nil
		}
		failures = append(failures, fmt.Errorf("%s: %w", address, err))
		d.first.Store(int64((i + 1) % count))
	}
	return nil, errors.Join(append(failures, ctx.Err())...)
}

func (d *dialer) connect(ctx context.Context, address string) (*session, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	dial := new(net.Dialer).DialContext
	if d.secure != nil {
		dial = (&tls.Dialer{Config: d.secure}).DialContext
	}
	conn, err := dial(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	s := new(session)
	s.life, s.end = context.WithCancelCause(d.life)
	context.AfterFunc(s.life, func() { _ = conn.Close() })
	return s, s.do(ctx, func() (err error) {
		s.conn, err = stomp.Connect(socket{conn, s.end},
			stomp.ConnOpt.AcceptVersion(stomp.V12),
			stomp.ConnOpt.Login(d.settings.Username, d.settings.Password),
			stomp.ConnOpt.HeartBeat(sendBeat, receiveBeat),
			stomp.ConnOpt.HeartBeatGracePeriodMultiplier(2),
			// The driver deadlocks if its socket fails while this channel is full.
			stomp.ConnOpt.WriteChannelCapacity(2*batchSize),
			stomp.ConnOpt.Logger(driverLog{d.log}))
		return err
	})
}

// line is a session that its users take turns on, and that is dialled again when it has ended.
type line struct {
	dial    func(context.Context) (*session, error)
	turn    chan struct{}
	session *session
}

func newLine(dial func(context.Context) (*session, error)) *line {
	return &line{dial: dial, turn: make(chan struct{}, 1)}
}

func (l *line) use(ctx context.Context, exchange func(context.Context, *session) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if !l.session.alive() {
		s, err := l.dial(ctx)
		if err != nil {
			return err
		}
		l.session = s
	}
	return exchange(ctx, l.session)
}

func (l *line) close() {
	l.turn <- struct{}{}
	defer func() { <-l.turn }()
	l.session.close()
}

// driverLog keeps the driver off standard error. What matters comes back as an error too.
type driverLog struct{ log *slog.Logger }

func (l driverLog) Debug(message string)   { l.log.Debug("STOMP driver", "message", message) }
func (l driverLog) Info(message string)    { l.Debug(message) }
func (l driverLog) Warning(message string) { l.Debug(message) }
func (l driverLog) Error(message string)   { l.Debug(message) }

func (l driverLog) Debugf(format string, args ...any)   { l.Debug(fmt.Sprintf(format, args...)) }
func (l driverLog) Infof(format string, args ...any)    { l.Debugf(format, args...) }
func (l driverLog) Warningf(format string, args ...any) { l.Debugf(format, args...) }
func (l driverLog) Errorf(format string, args ...any)   { l.Debugf(format, args...) }

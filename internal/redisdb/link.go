package redisdb

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	heartbeat = 250 * time.Millisecond // Between pings, and between attempts to connect.
	trustFor  = time.Second            // From the sending of the last ping that was answered.
	giveUp    = 3 * time.Second        // Of silence. A shorter pause loses nothing, so it keeps its epoch.
)

// link is one unbroken subscription to the channel. Calls are made only while it lasts.
type link struct {
	failure func() error // Why it ended, or nil.
	end     context.CancelCauseFunc
	ended   <-chan struct{}
	began   time.Time
	epoch   atomic.Pointer[string]        // Nil until the link has heard the epoch that it announced.
	heard   atomic.Int64                  // All that was published up to this long after began has been heard.
	owed    atomic.Int64                  // Copies are not to be trusted until heard has reached this.
	hurry   chan struct{}                 // Holds a wish for a ping ahead of its time.
	pong    atomic.Pointer[chan struct{}] // It is closed, and replaced, whenever heard has risen.
}

func newLink(ctx context.Context) (*link, context.Context) {
	linked, end := context.WithCancelCause(ctx)
	l := &link{failure: func() error { return context.Cause(linked) }, end: end, ended: linked.Done(), began: time.Now(), hurry: make(chan struct{}, 1)}
	l.pong.Store(new(make(chan struct{})))
	return l, linked
}

// answering reports whether a ping from the last second has been answered.
func (l *link) answering() bool {
	return time.Since(l.began)-time.Duration(l.heard.Load()) <= trustFor && l.failure() == nil
}

func (l *link) trustedEpoch() string {
	if epoch := l.epoch.Load(); epoch != nil && l.answering() && l.owed.Load() <= l.heard.Load() {
		return *epoch
	}
	return ""
}

// stayLinked makes one link after another, until ctx ends.
func (db *DB) stayLinked(ctx context.Context) {
	tried, lost := sync.OnceFunc(func() { close(db.tried) }), false
	for {
		l, linked := newLink(ctx)
		l.end(db.runLink(linked, l, func() {
			if tried(); lost {
				db.log.Info("Redis is back")
			}
			lost = false
		}))
		db.link.Store(l)
		tried()
		if !lost && ctx.Err() == nil {
			db.log.Warn("carrying on without Redis", "error", l.failure())
		}
		lost = true
		select {
		case <-time.After(heartbeat):
		case <-ctx.Done():
			return
		}
	}
}

// runLink subscribes, begins an epoch, and delivers messages until the link fails. It calls up when
// the epoch has begun.
func (db *DB) runLink(ctx context.Context, l *link, up func()) error {
	setup, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	if cluster, ok := db.client.(*redis.ClusterClient); ok {
		cluster.ReloadState(setup) // The channel may have moved.
	}
	sub := db.client.SSubscribe(setup, db.channel())
	context.AfterFunc(ctx, func() { _ = sub.Close() })
	if _, err := sub.ReceiveTimeout(setup, callTimeout); err != nil {
		return err
	}
	if err := db.pingMasters(setup); err != nil {
		return err
	}
	// Calls are let through first, so that the epoch begins after every call that was turned away.
	db.link.Store(l)
	epoch := rand.Text()
	if err := db.send(setup, NewEpoch, []string{epoch}); err != nil {
		return err
	}
	db.running.Go(func() { l.end(l.beat(ctx, sub)) })
	return db.receive(ctx, l, sub, epoch, up)
}

// beat sends pings that say when they were sent. An answer queues behind all earlier messages.
func (l *link) beat(ctx context.Context, sub *redis.PubSub) error {
	for {
		if err := sub.Ping(ctx, time.Since(l.began).String()); err != nil {
			return err
		}
		select {
		case <-time.After(heartbeat):
		case <-l.hurry:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (db *DB) receive(ctx context.Context, l *link, sub *redis.PubSub, ownEpoch string, up func()) error {
	for {
		received, err := sub.ReceiveTimeout(ctx, giveUp)
		if err != nil {
			return err
		}
		switch received := received.(type) {
		case *redis.Pong:
			sent, err := time.ParseDuration(received.Payload)
			if err != nil {
				return err
			}
			l.heard.Store(int64(sent))
			close(*l.pong.Swap(new(make(chan struct{}))))
		case *redis.Message:
			var m message
			if err := json.Unmarshal([]byte(received.Payload), &m); err != nil || len(m.Items) == 0 {
				return fmt.Errorf("a message on %s is not from Tidings", received.Channel)
			}
			own := m.Items[0] == ownEpoch
			switch {
			case m.Subject == NewEpoch && (own || l.epoch.Load() != nil):
				l.epoch.Store(&m.Items[0])
				db.deliver(m)
			case m.Subject != NewEpoch && m.From != db.self:
				db.deliver(m)
			}
			if own {
				up()
			}
		default: // The channel has moved to another node, or the driver has reconnected by itself.
			return errors.New("the subscription was interrupted")
		}
	}
}

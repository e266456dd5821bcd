package mqtt

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// savePause is the least time between saves of cursors, and so about how much a crash repeats.
	savePause   = time.Second
	saveTimeout = 5 * time.Second
	stateFormat = 1
)

// Sessions keeps what clients have subscribed to and acknowledged, where every gateway finds it.
// Each ctx is an admitted caller's, and a client id names only that caller's own session.
type Sessions interface {
	// Owner names whose sessions the caller has, or is "" if they can have none.
	Owner(ctx context.Context) string
	// Lifetime is how long an unused session is kept.
	Lifetime() time.Duration
	// Take gives a session to a new holder, and returns its state, which is empty if it is new.
	Take(ctx context.Context, client, holder string) (state string, err error)
	// Save replaces the state and reports true, unless the session is no longer the holder's.
	Save(ctx context.Context, client, holder, state string) (bool, error)
	// Drop forgets a session.
	Drop(ctx context.Context, client string) error
}

type sessionName struct{ owner, client string }

// state is what Sessions keeps.
type state struct {
	Format        int     `json:"format"`
	Subscriptions []place `json:"subscriptions"`
}

// A place is a subscription, and how far its client has got.
type place struct {
	Topic  string `json:"topic"`
	QoS    byte   `json:"qos"`
	Cursor string `json:"cursor,omitempty"`
}

// session is a connection's subscriptions, and their way to Sessions.
type session struct {
	name   sessionName
	holder string
	// resuming is whether the client asked to carry on, and lasting whether it can do so later.
	resuming, lasting bool
	leaving           atomic.Bool // The client has said that it will not.

	subscriptionsMu sync.Mutex
	subscriptions   map[string]*subscription // By stream.

	saving  sync.Mutex
	last    string // The state as it was saved.
	changed chan struct{}
	saved   chan struct{} // Closed after the last save.
}

func newSession() session {
	return session{holder: rand.Text(), subscriptions: map[string]*subscription{}, changed: make(chan struct{}, 1), saved: make(chan struct{})}
}

// open returns the subscriptions that the client has left, and whether it had a session.
func (c *connection) open(ctx context.Context) (kept []place, present bool, err error) {
	defer func() { c.report(ctx, err) }()
	if c.name.owner == "" || !c.lasting && c.client.Properties.Props.AssignedClientID != "" {
		return nil, false, nil
	}
	if c.resuming || c.lasting {
		if c.last, err = c.config.Sessions.Take(ctx, c.name.client, c.holder); err != nil {
			return nil, false, err
		}
	}
	var found state
	if present = c.resuming && json.Unmarshal([]byte(c.last), &found) == nil && found.Format == stateFormat; present {
		kept = found.Subscriptions
	}
	switch {
	case !c.lasting:
		err = c.config.Sessions.Drop(ctx, c.name.client)
	case !present:
		err = c.save(ctx)
	}
	return kept, present, err
}

// change applies an edit of the subscriptions, which is saved soon.
func (c *connection) change(edit func()) {
	c.subscriptionsMu.Lock()
	defer c.subscriptionsMu.Unlock()
	edit()
	select {
	case c.changed <- struct{}{}:
	default:
	}
}

// keepSaving saves changes until ctx ends, and then once more.
func (c *connection) keepSaving(ctx context.Context) {
	for c.lasting && ctx.Err() == nil {
		select {
		case <-c.changed:
			if err := c.save(ctx); err != nil {
				c.report(ctx, err)
				c.change(func() {}) // Meanwhile a client that resumes gets more repeats.
			}
		case <-ctx.Done():
		}
		select {
		case <-time.After(savePause):
		case <-ctx.Done():
		}
	}
	<-ctx.Done()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
	defer cancel()
	err := c.save(ctx)
	if err == nil && c.lasting && c.leaving.Load() {
		err = c.config.Sessions.Drop(ctx, c.name.client)
	}
	c.report(ctx, err)
}

// saveNow is save for a change that the client is about to hear of.
func (c *connection) saveNow(ctx context.Context) error {
	if err := c.save(ctx); err != nil {
		c.report(ctx, err)
		return errStoreDown
	}
	return nil
}

// save ends the connection if one to another gateway has taken its session.
func (c *connection) save(ctx context.Context) error {
	if !c.lasting {
		return nil
	}
	c.saving.Lock()
	defer c.saving.Unlock()
	now := c.snapshot()
	if now == c.last {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, saveTimeout)
	defer cancel()
	held, err := c.config.Sessions.Save(ctx, c.name.client, c.holder, now)
	switch {
	case err != nil:
		c.last = "" // It may have been written.
		return err
	case !held:
		c.end(errTakenOver)
		return errTakenOver
	}
	c.last = now
	return nil
}

func (c *connection) snapshot() string {
	c.subscriptionsMu.Lock()
	defer c.subscriptionsMu.Unlock()
	now := state{Format: stateFormat, Subscriptions: []place{}}
	for _, stream := range slices.Sorted(maps.Keys(c.subscriptions)) {
		now.Subscriptions = append(now.Subscriptions, c.subscriptions[stream].place)
	}
	encoded, _ := json.Marshal(now)
	return string(encoded)
}

func (c *connection) report(ctx context.Context, err error) {
	if err != nil && !errors.Is(err, errTakenOver) && !errors.Is(ctx.Err(), context.Canceled) {
		c.config.Logger.WarnContext(ctx, "an MQTT session could not be reached", "error", err)
	}
}

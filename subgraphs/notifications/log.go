package notifications

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"tidings/internal/id"
	"tidings/internal/live"
)

// Log is the part of a Store that streams replay. Each recipient has its own sequence, and only the
// latest change of each subject is kept, so a thousand likes of one post are one change.
type Log interface {
	// Append gives the changes the recipient's next numbers, in place of earlier ones of their subjects.
	Append(ctx context.Context, recipient id.ID, at time.Time, changes []Change) error
	// Head returns the recipient's latest mark. No change will appear at or below it. Trimming does not lower it.
	Head(ctx context.Context, recipient id.ID) (live.Mark, error)
	// Changes returns those numbered above after, lowest first, or live.ErrTrimmed. Some may be beyond the head.
	Changes(ctx context.Context, recipient id.ID, after int64, limit int) ([]Change, error)
	// Trim drops the changes that were appended before a time.
	Trim(ctx context.Context, before time.Time) error
}

// Change says that something in an inbox may be different. Streams read what is true now.
type Change struct {
	Sequence int64
	Subject  id.ID // A notification, or one of the subjects below.
	Kind     Kind  // Of the notification.
}

// The subjects that are not one notification. They are stored.
const (
	readMark   id.ID = "read"
	everything id.ID = "all"
)

func inboxTopic(recipient id.ID) string { return "inbox/" + string(recipient) }

// logChanges also wakes the recipient's streams. A bus that is down wakes them all when it is back.
func (s *Service) logChanges(ctx context.Context, recipient id.ID, changes []Change) error {
	if err := s.deps.Store.Append(ctx, recipient, s.deps.Now(), changes); err != nil {
		return err
	}
	if err := s.deps.Bus.Signal(ctx, inboxTopic(recipient)); err != nil {
		s.deps.Log.WarnContext(ctx, "cannot wake notification streams", "error", err)
	}
	return nil
}

// announce logs a change of each act's notification.
func (s *Service) announce(ctx context.Context, acts []Act) error {
	for recipient, own := range byRecipient(acts) {
		changes := make([]Change, len(own))
		for i, a := range own {
			changes[i] = Change{Subject: a.NotificationID, Kind: a.Kind}
		}
		if err := s.changes.add(ctx, recipient, changes...); err != nil {
			return err
		}
	}
	return nil
}

// Sweep drops the changes that are too old to replay, and the leases that have lapsed.
func (s *Service) Sweep(ctx context.Context) error {
	now := s.deps.Now()
	return errors.Join(s.deps.Store.Trim(ctx, now.Add(-s.deps.Settings.ReplayAge)), s.deps.Store.DropLeases(ctx, now.Add(-leaseTime)))
}

// merger writes one batch at a time for each recipient, and gathers the next meanwhile. So the likes
// of a popular post share their writes to its author's log, and do not queue for it.
type merger struct {
	write func(context.Context, id.ID, []Change) error

	mu   sync.Mutex
	next map[id.ID]*batch // A recipient is here, perhaps with nil, while its batches are being written.
}

type batch struct {
	changes []Change
	done    chan struct{}
	err     error
}

// add returns once the changes are written. If ctx ends first, they may be written all the same.
func (m *merger) add(ctx context.Context, recipient id.ID, changes ...Change) error {
	m.mu.Lock()
	joined, writing := m.next[recipient]
	if joined == nil {
		joined = &batch{done: make(chan struct{})}
		m.next[recipient] = joined
	}
	for _, change := range changes {
		if !slices.Contains(joined.changes, change) {
			joined.changes = append(joined.changes, change)
		}
	}
	m.mu.Unlock()
	if !writing {
		go m.flush(context.WithoutCancel(ctx), recipient)
	}
	select {
	case <-joined.done:
		return joined.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *merger) flush(ctx context.Context, recipient id.ID) {
	for b := m.take(recipient); b != nil; b = m.take(recipient) {
		b.err = m.write(ctx, recipient, b.changes)
		close(b.done)
	}
}

func (m *merger) take(recipient id.ID) *batch {
	m.mu.Lock()
	defer m.mu.Unlock()
	b := m.next[recipient]
	if m.next[recipient] = nil; b == nil {
		delete(m.next, recipient)
	}
	return b
}

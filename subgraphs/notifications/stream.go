package notifications

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/page"
)

const liveList page.List = "inbox"

// EventKind is what an Event asks of a client.
type EventKind string

// The values of the NotificationEventKind enum.
const (
	Changed EventKind = "CHANGED"
	Removed EventKind = "REMOVED"
	Read    EventKind = "READ"
	Gap     EventKind = "GAP"
)

// Event is a change to one recipient's inbox.
type Event struct {
	Kind           EventKind
	NotificationID *id.ID
	Notification   *Notification
	UnreadCount    int
	UnreadIDs      []id.ID // Nil for any kind but Read.
	mark           live.Mark
}

// Cursor returns where to resume after this event.
func (e *Event) Cursor() string { return e.mark.Cursor(liveList) }

// LiveCursor returns where a stream must start so as to miss nothing of a page that is read afterwards.
func (s *Service) LiveCursor(ctx context.Context, viewer auth.Viewer) (string, error) {
	if err := viewer.Require(); err != nil {
		return "", err
	}
	head, err := s.head(ctx, viewer.UserID)
	return head.Cursor(liveList), err
}

// head names the recipient in the epoch, since another account's cursor counts in another sequence.
func (s *Service) head(ctx context.Context, recipient id.ID) (live.Mark, error) {
	head, err := s.deps.Store.Head(ctx, recipient)
	sum := sha256.Sum256([]byte(head.Epoch + " " + string(recipient)))
	head.Epoch = hex.EncodeToString(sum[:5])
	return head, err
}

// Subscribe returns the changes to the viewer's inbox after a cursor, or from now on if there is none.
// The channel closes only when ctx ends: a stream waits out a store's outage.
func (s *Service) Subscribe(ctx context.Context, viewer auth.Viewer, after *string) (<-chan *Event, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	mark, err := live.ParseMark(liveList, after)
	if err == nil && mark == (live.Mark{}) {
		mark, err = s.head(ctx, viewer.UserID)
	}
	if err != nil {
		return nil, err
	}
	s.listeners.add(ctx, viewer.SessionID)
	st := &stream{service: s, viewer: viewer, mark: mark}
	return live.Run(ctx, live.Config{Bus: s.deps.Bus, Log: s.deps.Log, ReplayAge: s.deps.Settings.ReplayAge}, st.catchUp), nil
}

// stream is one subscriber.
type stream struct {
	service *Service
	viewer  auth.Viewer
	mark    live.Mark

	sent   []Change // The groups of reactions among the latest events.
	sentAt time.Time
}

// catchUp sends everything between the stream's mark and the head of the Log.
func (st *stream) catchUp(ctx context.Context, out *live.Stream[*Event]) error {
	out.Watch(inboxTopic(st.viewer.UserID))
	head, err := st.service.head(ctx, st.viewer.UserID)
	if err != nil || head == st.mark {
		return err
	}
	changes, err := st.pending(ctx, head)
	if err != nil {
		return err
	}
	if wait, err := st.heldFor(ctx, changes); err != nil || wait > 0 {
		out.Rest(min(wait, live.Pace))
		out.WakeWithin(wait)
		return err
	}
	// A change is reported once, and can be found before the cache has heard of it.
	events, err := st.service.events(cache.Bypass(ctx), st.viewer, head, changes)
	if err != nil {
		return err
	}
	for _, event := range events {
		if err := out.Send(ctx, event); err != nil {
			return err
		}
	}
	st.mark = head
	st.sent, st.sentAt = slices.DeleteFunc(changes, func(c Change) bool { return !c.Kind.Grouped() }), time.Now()
	return nil
}

// pending returns the changes past the mark. If they cannot be replayed, then everything has changed.
func (st *stream) pending(ctx context.Context, head live.Mark) ([]Change, error) {
	gap := []Change{{Sequence: head.Sequence, Subject: everything}}
	if !st.mark.Reaches(head) {
		return gap, nil
	}
	most := st.service.deps.Settings.ReplayEvents
	changes, err := st.service.deps.Store.Changes(ctx, st.viewer.UserID, st.mark.Sequence, most+1)
	if errors.Is(err, live.ErrTrimmed) || len(changes) > most || slices.ContainsFunc(changes, func(c Change) bool { return c.Subject == everything }) {
		return gap, nil
	}
	return changes, err
}

// heldFor returns how much longer the changes should wait for more. Only a group that has just been
// sent is treated as a counter, and any other change takes it along.
func (st *stream) heldFor(ctx context.Context, changes []Change) (time.Duration, error) {
	for _, change := range changes {
		if !slices.ContainsFunc(st.sent, func(sent Change) bool { return sent.Subject == change.Subject }) {
			return 0, nil
		}
	}
	pace, err := live.PaceOf(ctx, st.service.deps.Devices, st.viewer)
	return pace - time.Since(st.sentAt), err
}

// events tells what logged changes mean, given how the inbox stands now.
func (s *Service) events(ctx context.Context, viewer auth.Viewer, head live.Mark, changes []Change) ([]*Event, error) {
	preferences, err := s.Preferences(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Kind != "" && !preferences[c.Kind].Inbox })
	if len(changes) == 0 {
		return nil, nil
	}
	unread, err := s.unread(ctx, viewer)
	if err != nil {
		return nil, err
	}
	var events []*Event
	for batch := range slices.Chunk(changes, page.MaxSize) {
		shown, err := s.Notifications(ctx, viewer, id.Each(batch, func(c Change) id.ID { return c.Subject }))
		if err != nil {
			return nil, err
		}
		for _, change := range batch {
			// Below a change that is beyond the head, others may still appear.
			event := &Event{UnreadCount: len(unread), mark: live.Mark{Epoch: head.Epoch, Sequence: min(change.Sequence, head.Sequence)}}
			switch {
			case change.Subject == everything:
				event.Kind = Gap
			case change.Subject == readMark:
				event.Kind, event.UnreadIDs = Read, unread
			case shown[change.Subject] == nil:
				event.Kind, event.NotificationID = Removed, &change.Subject
			default:
				event.Kind, event.NotificationID, event.Notification = Changed, &change.Subject, shown[change.Subject]
			}
			events = append(events, event)
		}
	}
	return events, nil
}

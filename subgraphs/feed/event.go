package feed

import (
	"context"
	"strconv"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

// EventKind is what an Event asks of a client.
type EventKind string

// The values of the FeedEventKind enum.
const (
	Added   EventKind = "ADDED"
	Updated EventKind = "UPDATED"
	Removed EventKind = "REMOVED"
	Gap     EventKind = "GAP"
)

// Event is a change to one reader's home feed.
type Event struct {
	Kind   EventKind
	ItemID *id.ID
	Item   *Item
	mark   Mark
}

// Cursor returns where to resume after this event.
func (e *Event) Cursor() string { return e.mark.cursor() }

// events tells what logged changes mean for a reader, given how their posts stand now.
func (s *Service) events(ctx context.Context, r reader, epoch string, changes []Change) ([]*Event, error) {
	all, err := s.judgeAll(ctx, r.Viewer, id.Each(changes, func(c Change) id.ID { return c.PostID }))
	if err != nil {
		return nil, err
	}
	items, err := s.items(ctx, r, all, "")
	if err != nil {
		return nil, err
	}
	absent, err := s.deps.Absentees.Among(ctx, id.Each(changes, Change.reposter)...)
	if err != nil {
		return nil, err
	}
	var events []*Event
	for _, change := range changes {
		if absent[change.reposter()] {
			continue
		}
		item := items[change.PostID]
		if kind := meaning(r.UserID, change, all[change.PostID].verdict, item != nil); kind != "" {
			events = append(events, &Event{Kind: kind, ItemID: new(itemID(change.PostID)), Item: item, mark: Mark{epoch, change.Sequence}})
		}
	}
	return events, nil
}

// reposter returns the empty ID for any change but a repost.
func (c Change) reposter() id.ID {
	if c.Kind != Reposted {
		return ""
	}
	return c.ActorID
}

// meaning returns the kind of event that a change is for a reader, or none.
func meaning(reader id.ID, change Change, v verdict, inFeed bool) EventKind {
	arrival := change.Kind == Posted || change.Kind == Reposted || change.Kind == Restored
	switch {
	case change.ActorID == reader && (change.Kind == Reposted || change.Kind == Unreposted):
		return "" // Readers' own reposts are for their followers.
	case inFeed && arrival:
		return Added
	case inFeed:
		return Updated
	case (v == gone || v == withheld) && !arrival, v == shown && change.Kind == Unreposted:
		return Removed
	default:
		return ""
	}
}

const liveList page.List = "live"

func (m Mark) cursor() string {
	return liveList.Cursor(m.Epoch + "/" + strconv.FormatInt(m.Sequence, 10))
}

// parseMark returns the zero Mark if there is no cursor.
func parseMark(cursor *string) (Mark, error) {
	position, err := liveList.Position("after", cursor)
	if err == nil && position == "" {
		return Mark{}, nil
	}
	epoch, digits, _ := strings.Cut(position, "/")
	sequence, err := strconv.ParseUint(digits, 10, 63)
	if err != nil {
		return Mark{}, fault.Invalid("after", "after must be a feed's liveCursor or an event's cursor")
	}
	return Mark{Epoch: epoch, Sequence: int64(sequence)}, nil
}

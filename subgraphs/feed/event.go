package feed

import (
	"context"
	"maps"
	"slices"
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

// Event is a change to one reader's feed.
type Event struct {
	Kind   EventKind
	ItemID *id.ID
	Item   *Item
	mark   Mark
}

// Cursor returns where to resume after this event.
func (e *Event) Cursor() string { return e.mark.cursor() }

// events tells what logged changes mean for a feed, given how their posts stand now.
func (s *Service) events(ctx context.Context, v *view, epoch string, changes []Change) ([]*Event, error) {
	all, err := s.judgeAll(ctx, v.Viewer, id.Each(changes, func(c Change) id.ID { return c.PostID }))
	if err != nil {
		return nil, err
	}
	items, err := s.items(ctx, v, all, "")
	if err != nil {
		return nil, err
	}
	absent, err := s.deps.Absentees.Among(ctx, id.Each(changes, Change.reposter)...)
	if err != nil {
		return nil, err
	}
	var events []*Event
	for i, change := range changes {
		item := items[change.PostID]
		kind := v.meaning(change, all[change.PostID].verdict, item != nil)
		if kind == "" || absent[change.reposter()] || i+1 < len(changes) && change.twin(changes[i+1]) {
			continue
		}
		events = append(events, &Event{Kind: kind, ItemID: new(v.itemID(change.PostID)), Item: item, mark: Mark{epoch, change.Sequence}})
	}
	return events, s.tally(ctx, v, slices.Collect(maps.Values(items)))
}

// reposter returns the empty ID for any change but a repost.
func (c Change) reposter() id.ID {
	if c.Kind != Reposted {
		return ""
	}
	return c.ActorID
}

// twin reports that another change is the same act, logged for another of the feed's sources.
func (c Change) twin(other Change) bool {
	return strings.TrimSuffix(c.Key, c.ActorID.Key()) == strings.TrimSuffix(other.Key, other.ActorID.Key())
}

// meaning returns the kind of event that a change is for a feed, or none.
func (v *view) meaning(change Change, known verdict, inFeed bool) EventKind {
	arrival := change.Kind == Posted || change.Kind == Reposted || change.Kind == Restored
	switch {
	case (change.Kind == Reposted || change.Kind == Unreposted) && !slices.Contains(v.reposters, change.ActorID):
		return ""
	case inFeed && arrival:
		return Added
	case inFeed:
		return Updated
	case known != hidden && !arrival:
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

package feed

import (
	"context"
	"maps"
	"slices"
	"strings"

	"tidings/internal/id"
	"tidings/internal/live"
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
	mark   live.Mark
}

// Cursor returns where to resume after this event.
func (e *Event) Cursor() string { return e.mark.Cursor(liveCursors) }

// events tells what logged changes mean for a feed, given how their posts stand now.
func (s *Service) events(ctx context.Context, v *view, epoch string, logged []Change) ([]*Event, error) {
	changes, err := s.byPost(ctx, v, logged)
	if err != nil {
		return nil, err
	}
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
	for _, change := range changes {
		item := items[change.PostID]
		if kind := v.meaning(change, all[change.PostID].verdict, item != nil); kind != "" && !absent[change.reposter()] {
			mark := live.Mark{Epoch: epoch, Sequence: change.Sequence}
			events = append(events, &Event{Kind: kind, ItemID: new(v.itemID(change.PostID)), Item: item, mark: mark})
		}
	}
	return events, s.tally(ctx, v, slices.Collect(maps.Values(items)))
}

// byPost makes one change of an act that was logged for several of the feed's sources, and one for each
// post that a turn affects. Only the last of those is numbered past the turn, so none is lost in a drop.
func (s *Service) byPost(ctx context.Context, v *view, logged []Change) (changes []Change, _ error) {
	for i, change := range logged {
		if !change.turn() {
			if i+1 == len(logged) || !change.twin(logged[i+1]) {
				changes = append(changes, change)
			}
			continue
		}
		posts, err := s.affected(ctx, v, change)
		if err != nil {
			return nil, err
		}
		for n, post := range posts {
			changes = append(changes, Change{Sequence: change.Sequence - 1, Kind: change.Kind, PostID: post})
			if n+1 == len(posts) {
				changes[len(changes)-1].Sequence++
			}
		}
	}
	return changes, nil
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
	switch {
	case (change.Kind == Reposted || change.Kind == Unreposted) && !slices.Contains(v.reposters, change.ActorID):
		return ""
	case inFeed && change.arrival():
		return Added
	case inFeed:
		return Updated
	case known != hidden && !change.arrival(), change.turn():
		return Removed
	default:
		return ""
	}
}

package feed

import (
	"cmp"
	"context"
	"time"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/page"
)

// lateTurn is longer than a turn takes to be handled, and shorter than a dead writer's events wait.
const lateTurn = 4 * time.Second

func (s *Service) late(event events.Event) bool { return s.deps.Now().Sub(event.ID.Time()) > lateTurn }

// renewed dates a late turn that lets posts in from now, if it still holds. Until now its reader's followees
// and mutes may have been cached without it, and streams may have passed over what was posted meanwhile.
func (s *Service) renewed(event events.Event, holds bool) events.Event {
	if holds {
		event.ID = s.deps.IDs.New(id.Event)
	}
	return event
}

// during reports whether a position dates from after a turn was begun, and before it was logged. The turn may have
// been slow to commit, so what was posted then may have reached the screen without it.
func (c Change) during(position string) bool {
	return position > c.Key && !id.Of(id.Event, position).Time().After(c.At)
}

// A sight is a feed, with the verdicts that go with it.
type sight struct {
	*view
	posts map[id.ID]judged
}

// overtaken returns live.ErrTrimmed if a turn shuts out any of the entries that came during it, or its reposter or what
// it quotes. Such an entry may be on the screen, or may have come behind the turn and be secret.
func (s *Service) overtaken(ctx context.Context, turn Change, entries []page.Entry, now, letIn sight) error {
	itemsIn := func(seen sight) (map[id.ID]*Item, error) {
		meanwhile := map[id.ID]judged{}
		for _, entry := range entries {
			if turn.during(entry.Position) {
				meanwhile[entry.ID] = seen.posts[entry.ID]
			}
		}
		return s.items(ctx, seen.view, meanwhile, "")
	}
	would, err := itemsIn(letIn)
	if err != nil {
		return err
	}
	has, err := itemsIn(now)
	for postID, item := range would {
		quoted := turn.Kind == Filtered && turn.PostID != "" && item.Post.Quote.AuthorID == turn.PostID
		if kept := has[postID]; kept == nil || kept.ReposterID != item.ReposterID || quoted {
			return cmp.Or(err, live.ErrTrimmed)
		}
	}
	return err
}

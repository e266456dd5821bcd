package notifications

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// InboxList is the list of an account's notifications. A position is that of an act.
const InboxList page.List = "notifications"

// Inbox returns a page of the viewer's notifications.
func (s *Service) Inbox(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*Notification], error) {
	if err := viewer.Require(); err != nil {
		return page.Page[*Notification]{}, err
	}
	return page.Fill(ctx, viewer.UserID, request, s.inboxAbove(""), page.For(viewer, s.Notifications))
}

// Notifications returns those of the notifications that the viewer may see.
func (s *Service) Notifications(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*Notification, error) {
	groups, _, err := s.shown(ctx, viewer, ids, "", maxActors)
	if err != nil || len(groups) == 0 {
		return nil, err
	}
	mark, err := s.deps.Store.ReadMark(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	notifications := make(map[id.ID]*Notification, len(groups))
	for notification, acts := range groups {
		latest := acts[0]
		notifications[notification] = &Notification{
			ID: notification, Kind: latest.Kind, PostID: latest.PostID,
			ActorIDs:  id.Each(acts, func(a Act) id.ID { return a.ActorID }),
			Read:      latest.Position <= mark,
			UpdatedAt: id.Of(id.Notification, latest.Position).Time(),
		}
	}
	return notifications, nil
}

// inboxAbove is the source of one inbox, down to a position.
func (s *Service) inboxAbove(position string) page.Source {
	return func(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
		entries, err := s.deps.Store.Inbox(ctx, queries[0], position)
		return [][]page.Entry{entries}, err
	}
}

package notifications

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

const maxUnread = 1000

// UnreadCount counts the unread notifications that the viewer's inbox shows, up to 1,000.
func (s *Service) UnreadCount(ctx context.Context, viewer auth.Viewer) (int, error) {
	if err := viewer.Require(); err != nil {
		return 0, err
	}
	unread, err := s.unread(ctx, viewer)
	return len(unread), err
}

// unread returns a list that is not nil.
func (s *Service) unread(ctx context.Context, viewer auth.Viewer) ([]id.ID, error) {
	mark, err := s.deps.Store.ReadMark(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	request := page.Request{List: InboxList, Size: maxUnread}
	unread, err := page.Fill(ctx, viewer.UserID, request, s.inboxAbove(mark), page.ByID(func(ctx context.Context, ids []id.ID) (map[id.ID]id.ID, error) {
		shown, err := s.anyShown(ctx, viewer, ids, mark)
		found := make(map[id.ID]id.ID, len(shown))
		for notification := range shown {
			found[notification] = notification
		}
		return found, err
	}))
	return append([]id.ID{}, unread.Nodes()...), err
}

// MarkRead marks the viewer's notifications as read up to a position, or all for the empty one.
func (s *Service) MarkRead(ctx context.Context, viewer auth.Viewer, upTo string) error {
	if err := viewer.Require(); err != nil {
		return err
	}
	top, err := s.deps.Store.Inbox(ctx, page.Query{Owner: viewer.UserID, Limit: 1}, "")
	if err != nil || len(top) == 0 {
		return err
	}
	// A mark beyond the top, from a made-up cursor, would cover what has yet to arrive.
	if upTo == "" || upTo > top[0].Position {
		upTo = top[0].Position
	}
	if err := s.deps.Store.MarkRead(ctx, viewer.UserID, upTo); err != nil {
		return err
	}
	return s.changes.add(ctx, viewer.UserID, Change{Subject: readMark})
}

package notifications

import (
	"context"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

const eraseBatch = 200

// PersonalStore is the part of a Store that erases one account's data.
type PersonalStore interface {
	// EraseAccount removes up to limit of the acts by an account, or of those to it, undone ones too, and
	// reports whether there were any. With none left it removes the account's inbox, read mark, log and preferences.
	EraseAccount(ctx context.Context, account id.ID, limit int) (more bool, err error)
	// ForgetPosts drops the record that posts were removed.
	ForgetPosts(ctx context.Context, posts []id.ID) error
}

type exported struct {
	Kind      Kind              `json:"kind"`
	Actors    []archive.Account `json:"actors"`
	PostID    id.ID             `json:"postId,omitempty"`
	Read      bool              `json:"read"`
	UpdatedAt time.Time         `json:"updatedAt"`
}

// Export writes the viewer's inbox and preferences.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	err := archive.List(w, "notification-preferences.json", func(string) ([]*Preference, string, error) {
		preferences, err := s.OwnPreferences(ctx, viewer)
		return preferences, "", err
	})
	if err != nil {
		return err
	}
	return archive.List(w, "notifications.json", archive.Pages(
		func(request page.Request) (page.Page[*Notification], error) { return s.Inbox(ctx, viewer, request) },
		func(inbox []*Notification) (records []exported, _ error) {
			for _, n := range inbox {
				actors, err := w.Accounts(ctx, n.ActorIDs)
				if err != nil {
					return nil, err
				}
				records = append(records, exported{n.Kind, actors, n.PostID, n.Read, n.UpdatedAt})
			}
			return records, nil
		}))
}

// Erase removes a batch of what a closed account has done or been told, and reports whether more may remain.
func (s *Service) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	return s.deps.Store.EraseAccount(ctx, account, eraseBatch)
}

// ErasePosts forgets the posts of a closed account.
func (s *Service) ErasePosts(ctx context.Context, posts []id.ID) error {
	return s.deps.Store.ForgetPosts(ctx, posts)
}

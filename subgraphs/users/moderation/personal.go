package moderation

import (
	"context"
	"time"

	"tidings/internal/id"
)

// Filed is a report as its maker's export has it.
type Filed struct {
	ID        id.ID     `json:"id"`
	CreatedAt time.Time `json:"createdAt"`
	AccountID id.ID     `json:"accountId"`
	PostID    id.ID     `json:"postId,omitempty"`
	Reason    Reason    `json:"reason"`
	Comment   string    `json:"comment"`
	Status    Status    `json:"status"`
}

// Export returns the reports that an account has made, oldest first. Those about it would give their makers away.
func (s *Service) Export(ctx context.Context, user id.ID) ([]Filed, error) {
	reports, err := s.deps.Store.ReportsBy(ctx, user)
	filed := make([]Filed, len(reports))
	for i, r := range reports {
		filed[i] = Filed{ID: r.ID, CreatedAt: r.ID.Time(), AccountID: r.AccountID, PostID: r.PostID, Reason: r.Reason, Comment: r.Comment, Status: r.Status}
	}
	return filed, err
}

// Erase drops the reports by and about an account, and the invitations that it made. It is safe to
// repeat. The audit log keeps the IDs of the account and its posts in the entries of what staff did
// to them, or it did as staff, and no handle or text.
func (s *Service) Erase(ctx context.Context, user id.ID) error {
	if user == "" { // That would name every command's invitations.
		return nil
	}
	return s.deps.Store.Erase(ctx, user)
}

package resumable

import (
	"context"
	"errors"
	"time"

	"tidings/internal/id"
)

const (
	sweepLimit = 5_000
	eraseBatch = 20
)

// Sweep removes uploads that have expired.
func (s *Service) Sweep(ctx context.Context) error {
	expired, err := s.deps.Store.Expired(ctx, s.deps.Now(), sweepLimit)
	if err != nil {
		return err
	}
	return s.removeAll(ctx, expired)
}

// Erase removes a batch of a closed account's uploads, and reports whether more may remain.
func (s *Service) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	owned, err := s.deps.Store.Owned(ctx, account, eraseBatch)
	if len(owned) == 0 {
		return false, err
	}
	return true, s.removeAll(ctx, owned)
}

// ExpiresAt returns when the upload that made some media expires, or the zero time if there is none.
func (s *Service) ExpiresAt(ctx context.Context, media id.ID) (time.Time, error) {
	u, _, err := s.deps.Store.Upload(ctx, media)
	return u.ExpiresAt, err
}

// removeAll is for uploads that nobody can still be finishing.
func (s *Service) removeAll(ctx context.Context, uploads []id.ID) error {
	for _, upload := range uploads {
		if err := s.deps.Media.DropUnrecorded(ctx, upload); err != nil {
			return err
		}
		if err := s.remove(ctx, upload); err != nil {
			return err
		}
	}
	return nil
}

// remove deletes the blobs first, since after a crash only the record leads to them. It does so again
// afterwards, since parts are added for as long as there is a record.
func (s *Service) remove(ctx context.Context, upload id.ID) error {
	if err := s.deps.Blobs.DeletePrefix(ctx, uploadPrefix(upload)); err != nil {
		return err
	}
	return errors.Join(s.deps.Store.Delete(ctx, upload), s.deps.Blobs.DeletePrefix(ctx, uploadPrefix(upload)))
}

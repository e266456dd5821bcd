package resumable

import (
	"context"
	"errors"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/media"
)

// createOnce returns the upload that the key has made, as it now stands, or else makes it.
func (s *Service) createOnce(ctx context.Context, owner id.ID, key idempotency.Key, size int64) (_ Upload, repeated bool, _ error) {
	u, err := s.create(ctx, owner, key, size)
	repeat, repeated := errors.AsType[idempotency.RepeatError](err)
	if !repeated {
		return u, false, err
	}
	switch u, err = s.load(ctx, owner, repeat.First); {
	case fault.Is(err, fault.NotFound): // It has expired, and the sweep has yet to free its key.
		if err := s.removeAll(ctx, []id.ID{repeat.First}); err != nil {
			return Upload{}, false, err
		}
		return s.createOnce(ctx, owner, key, size)
	case err == nil && u.Size != size:
		return Upload{}, true, fault.New(fault.Conflict, "this Idempotency-Key belongs to an upload of another length")
	}
	return u, true, err
}

func (s *Service) create(ctx context.Context, owner id.ID, key idempotency.Key, size int64) (Upload, error) {
	if size > media.MaxUploadBytes {
		return Upload{}, fault.New(fault.LimitExceeded, "the file is larger than the limit of %d MB", media.MaxUploadBytes>>20)
	}
	now := s.deps.Now()
	u := Upload{ID: s.deps.IDs.New(id.Media), OwnerID: owner, Size: size, BusyUntil: now, ExpiresAt: now.Add(Lifetime), Version: 1}
	if err := s.deps.Store.Create(ctx, u, key); err != nil {
		return Upload{}, err
	}
	// Counting afterwards keeps requests that arrive together from passing the limit.
	open, err := s.deps.Store.CountOpen(ctx, owner, now)
	if err == nil && open > MaxOpen {
		err = fault.New(fault.LimitExceeded, "an account may have at most %d unfinished uploads: finish or delete one first", MaxOpen)
	}
	if err != nil {
		return Upload{}, errors.Join(err, s.deps.Store.Delete(ctx, u.ID))
	}
	return u, nil
}

// load treats another's upload as one that does not exist.
func (s *Service) load(ctx context.Context, owner, upload id.ID) (Upload, error) {
	u, found, err := s.deps.Store.Upload(ctx, upload)
	if err == nil && (!found || u.OwnerID != owner || !s.deps.Now().Before(u.ExpiresAt)) {
		return Upload{}, noSuchUpload()
	}
	return u, err
}

// change stores an edit and renews the upload, or gives a Conflict if u is out of date.
func (s *Service) change(ctx context.Context, u *Upload, edit func(*Upload)) error {
	next := *u
	edit(&next)
	next.Version, next.ExpiresAt = u.Version+1, s.deps.Now().Add(Lifetime)
	replaced, err := s.deps.Store.Replace(ctx, next)
	switch {
	case err != nil:
		return err
	case !replaced:
		return fault.New(fault.Conflict, "another request has changed this upload: ask for its offset again")
	}
	*u = next
	return nil
}

// dropIfRefused returns err, having removed the upload if err says that its file can never be used.
func (s *Service) dropIfRefused(ctx context.Context, upload id.ID, err error) error {
	if fault.Is(err, fault.BadUserInput) || fault.Is(err, fault.LimitExceeded) || fault.Is(err, fault.NotFound) {
		_ = s.remove(ctx, upload) // Failing that, it expires.
	}
	return err
}

func noSuchUpload() error {
	return fault.New(fault.NotFound, "there is no such upload, or it has expired")
}

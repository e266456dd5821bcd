package resumable

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/fault"
)

const (
	lease         = 30 * time.Second // How long a dead process can hold up an upload's completion.
	pollInterval  = 200 * time.Millisecond
	finishTimeout = 30 * time.Minute
)

// finish makes the media of an upload that has all its bytes, or waits for whoever is making it.
func (s *Service) finish(ctx context.Context, viewer auth.Viewer, u *Upload) error {
	for !u.Done {
		if !s.deps.Now().Before(u.BusyUntil) {
			if err := s.assemble(ctx, viewer, u); !fault.Is(err, fault.Conflict) {
				return err
			}
		}
		select {
		case <-time.After(pollInterval):
		case <-ctx.Done():
			return ctx.Err()
		}
		current, err := s.load(ctx, u.OwnerID, u.ID)
		if err != nil {
			return err
		}
		*u = current
	}
	return nil
}

// assemble outlasts its request, or a link that breaks often would never see a large file finished.
func (s *Service) assemble(ctx context.Context, viewer auth.Viewer, u *Upload) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishTimeout)
	defer cancel()
	renew := func() error {
		if u.BusyUntil.Sub(s.deps.Now()) > lease*2/3 {
			return nil
		}
		return s.change(ctx, u, func(u *Upload) { u.BusyUntil = s.deps.Now().Add(lease) })
	}
	if err := renew(); err != nil {
		return err
	}
	file := s.read(ctx, *u, renew)
	defer file.close()
	if _, err := s.deps.Media.UploadAs(ctx, viewer, u.ID, file); err != nil {
		// UploadAs blames any failure to read on the sender, so the reader's own comes first.
		err = cmp.Or(file.err, err)
		if released := s.change(ctx, u, func(u *Upload) { u.BusyUntil = s.deps.Now() }); fault.Is(released, fault.Conflict) {
			return released
		}
		return s.dropIfRefused(ctx, u.ID, err)
	}
	if err := s.change(ctx, u, func(u *Upload) { u.Done, u.Parts = true, nil }); err != nil {
		return err
	}
	_ = s.deps.Blobs.DeletePrefix(ctx, uploadPrefix(u.ID)) // Failing that, they go when the record expires.
	return nil
}

// partReader reads an upload's parts as one file.
type partReader struct {
	open    func(part string) (io.ReadCloser, error)
	parts   []string
	current io.ReadCloser
	err     error
}

// read returns the bytes that an upload has so far. It calls before ahead of each part.
func (s *Service) read(ctx context.Context, u Upload, before func() error) *partReader {
	return &partReader{parts: u.Parts, open: func(part string) (io.ReadCloser, error) {
		if err := before(); err != nil {
			return nil, err
		}
		content, err := s.deps.Blobs.Open(ctx, partKey(u.ID, part))
		if errors.Is(err, blob.ErrNotFound) {
			return nil, noSuchUpload()
		}
		return content, err
	}}
}

func (r *partReader) Read(p []byte) (n int, _ error) {
	for n == 0 && len(p) > 0 && r.err == nil {
		switch {
		case r.current != nil:
			if n, r.err = r.current.Read(p); r.err == io.EOF { //nolint:errorlint // A wrapped EOF is a broken connection.
				r.close()
				r.err = nil
			}
		case len(r.parts) == 0:
			return 0, io.EOF
		default:
			r.current, r.err = r.open(r.parts[0])
			r.parts = r.parts[1:]
		}
	}
	return n, r.err
}

func (r *partReader) close() {
	if r.current != nil {
		_ = r.current.Close()
		r.current = nil
	}
}

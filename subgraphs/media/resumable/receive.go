package resumable

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"tidings/internal/fault"
	"tidings/subgraphs/media"
)

const partBytes = 2 << 20

// patience is how long bytes wait for more before they are saved as a part. A link can die without
// a sign, and its sender resume elsewhere. It grows so that days on a slow link stay within maxParts.
func patience(parts int) time.Duration { return time.Second + time.Duration(parts)*10*time.Millisecond }

// receive adds a request's body to an upload. Whatever it returns, u says what has been kept.
func (s *Service) receive(ctx context.Context, u *Upload, body io.Reader) error {
	w := &partWriter{upload: u, save: func(part []byte) error { return s.addPart(ctx, u, part) }}
	_, err := io.Copy(w, body)
	if failure := w.flush(); failure != nil {
		return s.dropIfRefused(ctx, u.ID, failure)
	}
	return err
}

// partWriter cuts a stream into parts, by size and by time.
type partWriter struct {
	save func(part []byte) error

	mu      sync.Mutex
	upload  *Upload
	pending []byte
	timer   *time.Timer
	err     error
}

func (w *partWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) == 0 {
		w.timer = time.AfterFunc(patience(len(w.upload.Parts)), func() { _ = w.flush() })
	}
	w.pending = append(w.pending, p...)
	if len(w.pending) >= partBytes || completesHead(*w.upload, w.pending) {
		w.cut()
	}
	return len(p), w.err
}

// flush saves what is pending, and returns the first failure to save.
func (w *partWriter) flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.cut()
	return w.err
}

func (w *partWriter) cut() {
	if len(w.pending) > 0 && w.err == nil {
		w.timer.Stop()
		w.err, w.pending = w.save(w.pending), w.pending[:0]
	}
}

// completesHead reports whether the file can be judged with this part, and could not be without it.
func completesHead(u Upload, part []byte) bool {
	head := min(media.HeadBytes, u.Size)
	return u.Offset < head && u.Offset+int64(len(part)) >= head
}

func (s *Service) addPart(ctx context.Context, u *Upload, part []byte) error {
	if len(u.Parts) >= maxParts {
		return fault.New(fault.LimitExceeded, "an upload may come in at most %d pieces: send larger chunks", maxParts)
	}
	if completesHead(*u, part) {
		if err := s.vet(ctx, *u, part); err != nil {
			return err
		}
	}
	name := s.deps.IDs.Key()
	if err := s.deps.Blobs.Put(ctx, partKey(u.ID, name), bytes.NewReader(part)); err != nil {
		return err
	}
	err := s.change(ctx, u, func(u *Upload) {
		u.Parts, u.Offset = append(slices.Clip(u.Parts), name), u.Offset+int64(len(part))
	})
	if fault.Is(err, fault.Conflict) {
		return errors.Join(err, s.dropStray(ctx, *u, name))
	}
	return err
}

// dropStray removes a part that lost a race. It looks first, since a write that a driver has repeated
// can lose to itself.
func (s *Service) dropStray(ctx context.Context, u Upload, part string) error {
	current, found, err := s.deps.Store.Upload(ctx, u.ID)
	switch {
	case err != nil || slices.Contains(current.Parts, part):
		return err
	case !found || current.Done:
		return s.deps.Blobs.DeletePrefix(ctx, uploadPrefix(u.ID))
	default:
		return s.deps.Blobs.DeletePrefix(ctx, partPrefix(u.ID, part))
	}
}

func (s *Service) vet(ctx context.Context, u Upload, part []byte) error {
	earlier := s.read(ctx, u, func() error { return nil })
	defer earlier.close()
	head, err := io.ReadAll(io.LimitReader(io.MultiReader(earlier, bytes.NewReader(part)), media.HeadBytes))
	if err != nil {
		return err
	}
	return s.deps.Media.Vet(head, u.Size)
}

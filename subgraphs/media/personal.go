package media

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"tidings/internal/archive"
	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/id"
	"tidings/subgraphs/media/internal/filetype"
)

const personalBatch = 20

// PersonalStore is the part of a Store that exports and erases one account's data.
type PersonalStore interface {
	// Owned returns the IDs of an account's media above after, in ascending order.
	Owned(ctx context.Context, owner, after id.ID, limit int) ([]id.ID, error)
	// Erase is Delete for a caller that cannot name the media again, so it fails if a copy may be left.
	Erase(ctx context.Context, ids []id.ID) error
}

type exported struct {
	ID         id.ID     `json:"id"`
	UploadedAt time.Time `json:"uploadedAt"`
	AltText    *string   `json:"altText"`
	Status     Status    `json:"status"`
	Width      *int      `json:"width"`
	Height     *int      `json:"height"`
	File       *string   `json:"file"` // Null if the server has lost it.
}

// Export writes each of the viewer's uploads as it was sent, with what is known of it.
func (s *Service) Export(ctx context.Context, viewer auth.Viewer, w *archive.Writer) error {
	w.Records["media/"] = 0
	for after := id.ID(""); ; {
		owned, err := s.deps.Store.Owned(ctx, viewer.UserID, after, personalBatch)
		if len(owned) == 0 {
			return err
		}
		shown, err := s.Media(ctx, viewer, owned)
		if err != nil {
			return err
		}
		for _, after = range owned {
			if m := shown[after]; m != nil {
				if err := s.export(ctx, m, w); err != nil {
					return err
				}
				w.Records["media/"]++
			}
		}
	}
}

func (s *Service) export(ctx context.Context, m *Media, w *archive.Writer) error {
	name := "media/" + string(m.ID)
	record := exported{ID: m.ID, UploadedAt: m.ID.Time(), AltText: m.AltText, Status: m.Status, Width: m.Width, Height: m.Height}
	switch original, err := s.deps.Blobs.Open(ctx, originalKey(m.ID)); {
	case err == nil:
		defer original.Close()
		content := bufio.NewReader(original)
		head, _ := content.Peek(HeadBytes) // The copy meets any failure again.
		fileType, _ := filetype.Of(head)
		record.File = new(name + "." + cmp.Or(strings.ToLower(fileType.Name), "bin"))
		if err := w.File(*record.File, content); err != nil {
			return err
		}
	case !errors.Is(err, blob.ErrNotFound):
		return err
	}
	return archive.Object(w, name+".json", record)
}

// Owners returns the accounts that have uploaded the media.
func (s *Service) Owners(ctx context.Context, ids []id.ID) ([]id.ID, error) {
	found, err := s.deps.Store.Media(ctx, ids)
	var owners []id.ID
	for _, m := range found {
		owners = append(owners, m.OwnerID)
	}
	return owners, err
}

// Erase removes a batch of a closed account's uploads, and reports whether more may remain.
func (s *Service) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	owned, err := s.deps.Store.Owned(ctx, account, "", personalBatch)
	if len(owned) == 0 {
		return false, err
	}
	// The blobs go first, since after a crash only the rows lead to them. They go again afterwards,
	// since process leaves its renditions for as long as it finds the row.
	if err := s.EraseBlobs(ctx, owned); err != nil {
		return false, err
	}
	return true, errors.Join(s.deps.Store.Erase(ctx, owned), s.EraseBlobs(context.WithoutCancel(ctx), owned))
}

// EraseBlobs removes the bytes of media, whether or not it has a row.
func (s *Service) EraseBlobs(ctx context.Context, ids []id.ID) error {
	for _, media := range ids {
		if err := s.deleteBlobs(ctx, media); err != nil {
			return err
		}
	}
	return nil
}

package media

import (
	"bytes"
	"context"
	"errors"

	"tidings/internal/blob"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/media/internal/picture"
)

// process makes an upload's renditions. It may run twice at once, or while the media is removed.
// Removal deletes the row first, so whichever of the two ends later deletes the blobs.
func (s *Service) process(ctx context.Context, _ events.Event, uploaded events.MediaUploaded) error {
	found, err := s.deps.Store.Media(ctx, []id.ID{uploaded.MediaID})
	m := found[uploaded.MediaID]
	switch {
	case err != nil:
		return err
	case m == nil:
		return s.deleteBlobs(ctx, uploaded.MediaID)
	case m.Status != Processing:
		return nil
	}
	content := m.Content
	content.Files, err = s.render(ctx, m.ID)
	switch {
	case err == nil:
		content.Status = Ready
	case errors.Is(err, blob.ErrNotFound):
		content.Status, content.Failure = Failed, new("the server has lost the file: upload it again")
	case fault.Is(err, fault.BadUserInput), fault.Is(err, fault.LimitExceeded):
		content.Status, content.Failure = Failed, &fault.Public(err).Message
	default:
		return err // Not the file's fault, so worth another try.
	}
	exists, err := s.deps.Store.Finish(ctx, m.ID, content, events.New(s.deps.IDs, events.MediaChanged{MediaID: m.ID}))
	if exists || err != nil {
		return err
	}
	return s.deleteBlobs(ctx, m.ID)
}

func (s *Service) render(ctx context.Context, media id.ID) ([]File, error) {
	original, err := s.deps.Blobs.Open(ctx, originalKey(media))
	if err != nil {
		return nil, err
	}
	defer original.Close()
	renditions, err := s.renderer.Render(ctx, original)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(renditions))
	for i, r := range renditions {
		files[i] = describe(r)
		if err := s.deps.Blobs.Put(ctx, renditionKey(media, files[i]), bytes.NewReader(r.Data)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func describe(r picture.Rendition) File {
	return File{Name: r.Name(), Format: r.Format, Width: r.Width, Height: r.Height, ByteSize: len(r.Data), Alpha: r.Alpha}
}

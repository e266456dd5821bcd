package media

import (
	"bufio"
	"context"
	"errors"
	"io"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/media/internal/picture"
)

const maxUploadBytes = 40 << 20

// Upload stores a file of the viewer's, and queues it for processing. What its first bytes or its
// headers show to be unusable is refused at once.
func (s *Service) Upload(ctx context.Context, viewer auth.Viewer, file io.Reader) (*Media, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	body := bufio.NewReader(&uploadReader{file: file})
	head, err := body.Peek(picture.HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := picture.Recognise(head); err != nil {
		return nil, err
	}
	mediaID := s.deps.IDs.New(id.Media)
	if err := s.deps.Blobs.Put(ctx, originalKey(mediaID), body); err != nil {
		return nil, err
	}
	info, err := s.inspect(ctx, mediaID)
	if err != nil {
		return nil, errors.Join(err, s.deleteBlobs(context.WithoutCancel(ctx), mediaID))
	}
	m := Media{ID: mediaID, OwnerID: viewer.UserID, Version: 1, Content: Content{
		Status: Processing, Kind: new(Photo), Width: &info.Width, Height: &info.Height,
	}}
	// The original stays if this fails, because a write that reports an error may have committed.
	if err := s.deps.Store.Create(context.WithoutCancel(ctx), m, events.New(s.deps.IDs, events.MediaUploaded{MediaID: mediaID})); err != nil {
		return nil, err
	}
	return &m, nil
}

func (s *Service) inspect(ctx context.Context, media id.ID) (picture.Info, error) {
	original, err := s.deps.Blobs.Open(ctx, originalKey(media))
	if err != nil {
		return picture.Info{}, err
	}
	defer original.Close()
	return picture.Inspect(original)
}

// uploadReader enforces the size limit, and blames a broken stream on the sender, not the server.
type uploadReader struct {
	file io.Reader
	read int64
}

func (u *uploadReader) Read(p []byte) (int, error) {
	n, err := u.file.Read(p)
	u.read += int64(n)
	if err := checkSize(u.read); err != nil {
		return 0, err
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return n, fault.New(fault.BadUserInput, "the upload broke off before the end of the file")
	}
	return n, err
}

func checkSize(bytes int64) error {
	if bytes > maxUploadBytes {
		return fault.New(fault.LimitExceeded, "the file is larger than the limit of %d MB", maxUploadBytes>>20)
	}
	return nil
}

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
	"tidings/internal/idempotency"
	"tidings/internal/scalar"
	"tidings/subgraphs/media/internal/filetype"
	"tidings/subgraphs/media/internal/picture"
)

const (
	// MaxUploadBytes is the size of the largest video.
	MaxUploadBytes  = 500 << 20
	maxPictureBytes = 40 << 20
	// HeadBytes is how much of a file's start Vet needs.
	HeadBytes = filetype.HeadBytes
)

// Upload stores a file of the viewer's, and queues it for processing. What its first bytes or its
// headers show to be unusable is refused at once.
func (s *Service) Upload(ctx context.Context, viewer auth.Viewer, file io.Reader) (*Media, error) {
	return s.upload(ctx, viewer, s.deps.IDs.New(id.Media), "", file, 0)
}

// UploadAs is Upload under an ID that the caller has made. It does nothing if that media exists.
func (s *Service) UploadAs(ctx context.Context, viewer auth.Viewer, media id.ID, file io.Reader) (*Media, error) {
	found, err := s.deps.Store.Media(ctx, []id.ID{media})
	if err != nil || found[media] != nil {
		return found[media], err
	}
	return s.upload(ctx, viewer, media, "", file, 0)
}

// uploadOnce returns the media that the key has made, without reading the file, or else makes it.
func (s *Service) uploadOnce(ctx context.Context, viewer auth.Viewer, key idempotency.Key, file io.Reader, size int64) (id.ID, error) {
	if key != "" {
		if first, err := s.deps.Store.Keyed(ctx, viewer.UserID, key); first != "" || err != nil {
			return first, err
		}
	}
	mediaID := s.deps.IDs.New(id.Media)
	_, err := s.upload(ctx, viewer, mediaID, key, file, size)
	if repeat, ok := errors.AsType[idempotency.RepeatError](err); ok {
		return repeat.First, s.deleteBlobs(context.WithoutCancel(ctx), mediaID)
	}
	return mediaID, err
}

// Vet refuses a file of that size, which begins so, if it cannot be accepted.
func (s *Service) Vet(head []byte, size int64) error {
	_, err := s.vet(head, size)
	return err
}

func (s *Service) vet(head []byte, size int64) (filetype.Type, error) {
	fileType, err := filetype.Of(head)
	if err == nil && fileType.Family != filetype.Plain && s.deps.Worker {
		err = s.ffmpeg.Require(fileType.Name)
	}
	if err != nil {
		return fileType, err
	}
	return fileType, checkSize(size, fileType.Family)
}

// upload takes the size that the sender has announced, if it has.
func (s *Service) upload(ctx context.Context, viewer auth.Viewer, mediaID id.ID, key idempotency.Key, file io.Reader, size int64) (*Media, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	limited := &uploadReader{file: file, family: filetype.Video}
	body := bufio.NewReader(limited)
	head, err := body.Peek(HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	fileType, err := s.vet(head, size)
	if err != nil {
		return nil, err
	}
	limited.family = fileType.Family
	if err := s.deps.Blobs.Put(ctx, originalKey(mediaID), body); err != nil {
		return nil, err
	}
	info, err := s.inspect(ctx, mediaID)
	if err != nil {
		return nil, errors.Join(err, s.deleteBlobs(context.WithoutCancel(ctx), mediaID))
	}
	m := Media{ID: mediaID, OwnerID: viewer.UserID, Version: 1, Content: Content{
		Status: Processing, Kind: new(kindOf(info)), Width: scalar.OrNil(info.Width), Height: scalar.OrNil(info.Height),
	}}
	// The original stays if this fails, because a write that reports an error may have committed.
	if err := s.deps.Store.Create(context.WithoutCancel(ctx), m, key, events.New(s.deps.IDs, events.MediaUploaded{MediaID: mediaID})); err != nil {
		return nil, err
	}
	return &m, nil
}

func kindOf(info picture.Info) Kind {
	switch {
	case info.Type.Family == filetype.Video:
		return Video
	case info.Type.Family == filetype.Sequence, info.Frames > 1:
		return Animation
	default:
		return Photo
	}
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
	file   io.Reader
	family filetype.Family
	read   int64
}

func (u *uploadReader) Read(p []byte) (int, error) {
	n, err := u.file.Read(p)
	u.read += int64(n)
	if err := checkSize(u.read, u.family); err != nil {
		return 0, err
	}
	if err != nil && !errors.Is(err, io.EOF) && !fault.Is(err, fault.Unavailable) {
		return n, fault.New(fault.BadUserInput, "the upload broke off before the end of the file")
	}
	return n, err
}

func checkSize(bytes int64, family filetype.Family) error {
	if bytes > MaxUploadBytes || bytes > maxPictureBytes && family != filetype.Video {
		return fault.New(fault.LimitExceeded, "the file is larger than the limit of %d MB for a picture, or %d MB for a video", maxPictureBytes>>20, MaxUploadBytes>>20)
	}
	return nil
}

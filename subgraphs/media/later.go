package media

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"

	"tidings/internal/blob"
	"tidings/internal/cache"
	"tidings/internal/id"
)

// maxMaking bounds the renditions that a process makes for requests at once.
const maxMaking = 2

var errNotMade = errors.New("the rendition cannot be made now")

// open returns a rendition's bytes, first making them if it is one that is made on first request.
func (s *Service) open(ctx context.Context, media id.ID, file File) (io.ReadSeekCloser, error) {
	key := renditionKey(media, file)
	content, err := s.deps.Blobs.Open(ctx, key)
	if !file.Later || !errors.Is(err, blob.ErrNotFound) {
		return content, err
	}
	// Requests that come together share the work, which outlasts any that leave.
	select {
	case made := <-s.making.DoChan(key, func() (any, error) { return nil, s.make(context.WithoutCancel(ctx), media, file) }):
		if made.Err != nil {
			s.deps.Log.InfoContext(ctx, "a narrower rendition stands in", "media", media, "error", made.Err)
			return nil, errNotMade
		}
		return s.deps.Blobs.Open(ctx, key)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Service) make(ctx context.Context, media id.ID, file File) error {
	if !s.makers.TryAcquire(1) {
		return errors.New("too many renditions are being made")
	}
	defer s.makers.Release(1)
	if made, err := s.deps.Blobs.Open(ctx, renditionKey(media, file)); err == nil { // By a request that has just ended.
		return made.Close()
	}
	original, err := s.deps.Blobs.Open(ctx, originalKey(media))
	if err != nil {
		return err
	}
	defer original.Close()
	data, err := s.renderer.RenderLater(ctx, original, image.Pt(file.Width, file.Height), file.Format)
	if err == nil {
		err = s.deps.Blobs.Put(ctx, renditionKey(media, file), bytes.NewReader(data))
	}
	if err != nil {
		return err
	}
	// As in processing, whichever of this and a removal ends later deletes the blobs.
	found, err := s.deps.Store.Media(cache.Bypass(ctx), []id.ID{media})
	if err == nil && found[media] == nil {
		return s.deleteBlobs(ctx, media)
	}
	return err
}

// standIn returns the widest rendition like the file that was made ahead. Every Later one has one.
func (m *Media) standIn(file File) File {
	like := keep(m.Files, func(f File) bool { return f.Format == file.Format && !f.Later })
	return like[len(like)-1]
}

package resumable

import (
	"context"
	"io"

	tusd "github.com/tus/tusd/v2/pkg/handler"

	"tidings/internal/id"
	"tidings/internal/idempotency"
)

// dataStore is the Service as tusd asks for it. The upload that it returns is the request's exchange.
type dataStore struct{}

func (dataStore) NewUpload(ctx context.Context, info tusd.FileInfo) (_ tusd.Upload, err error) {
	x := ctx.Value(exchangeKey{}).(*exchange)
	key, err := idempotency.FromHeader("POST /uploads/", x.request)
	if err == nil {
		x.upload, x.repeated, err = x.service.createOnce(ctx, x.viewer.UserID, key, info.Size)
	}
	x.unnamed = err == nil && key == ""
	return x, x.note(err)
}

func (dataStore) GetUpload(ctx context.Context, upload string) (_ tusd.Upload, err error) {
	x := ctx.Value(exchangeKey{}).(*exchange)
	x.upload, err = x.service.load(ctx, x.viewer.UserID, id.ID(upload))
	return x, x.note(err)
}

func (dataStore) AsTerminatableUpload(upload tusd.Upload) tusd.TerminatableUpload {
	return upload.(*exchange)
}

// GetInfo never says that every byte is there until the media is, since a client stops at that.
func (x *exchange) GetInfo(ctx context.Context) (info tusd.FileInfo, err error) {
	if x.upload.Offset == x.upload.Size {
		err = x.FinishUpload(ctx)
	}
	info = tusd.FileInfo{ID: string(x.upload.ID), Size: x.upload.Size, Offset: x.upload.Offset}
	if x.repeated {
		info.Offset = 0 // Where the body of a creation starts.
	}
	return info, err
}

func (x *exchange) WriteChunk(ctx context.Context, offset int64, body io.Reader) (int64, error) {
	if x.repeated { // Its sender carries on from the offset in the answer.
		return x.upload.Offset, nil
	}
	err := x.service.receive(ctx, &x.upload, body)
	return x.upload.Offset - offset, x.note(err)
}

func (x *exchange) FinishUpload(ctx context.Context) error {
	return x.note(x.service.finish(ctx, x.viewer, &x.upload))
}

func (x *exchange) Terminate(ctx context.Context) error {
	err := x.service.remove(ctx, x.upload.ID)
	x.upload = Upload{}
	return x.note(err)
}

// GetReader is for downloads, which are switched off: originals are never served.
func (x *exchange) GetReader(context.Context) (io.ReadCloser, error) {
	return nil, tusd.ErrNotImplemented
}

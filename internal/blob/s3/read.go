package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"tidings/internal/blob"
)

// A window doubles while reading is sequential, so a short range is cheap and a long one takes few requests.
const (
	firstWindow   = 256 << 10
	largestWindow = 2 << 20
)

// Open implements blob.Store.
func (s *Store) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	name, err := s.name(key)
	if err != nil {
		return nil, err
	}
	head, err := s.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: s.bucket, Key: &name})
	if _, missing := errors.AsType[*types.NotFound](err); missing {
		// An answer to HEAD has no body, so a missing bucket looks the same as a missing key.
		return nil, cmp.Or(s.Ping(ctx), blob.ErrNotFound)
	} else if err != nil {
		return nil, down(ctx, err)
	}
	return &reader{size: aws.ToInt64(head.ContentLength), fetch: func(into []byte, offset int64) error {
		// The tag keeps a reader from joining the halves of two versions.
		return s.fetch(ctx, &s3.GetObjectInput{Bucket: s.bucket, Key: &name, IfMatch: head.ETag}, into, offset)
	}}, nil
}

func (s *Store) fetch(ctx context.Context, request *s3.GetObjectInput, into []byte, offset int64) error {
	request.Range = aws.String(fmt.Sprintf("bytes=%d-%d", offset, offset+int64(len(into))-1))
	object, err := s.client.GetObject(ctx, request)
	if _, deleted := errors.AsType[*types.NoSuchKey](err); deleted {
		return blob.ErrNotFound
	} else if err != nil {
		return down(ctx, err)
	}
	defer object.Body.Close()
	_, err = io.ReadFull(object.Body, into)
	return down(ctx, err)
}

// reader reads an object a window at a time, so that a slow client holds no connection to the server.
type reader struct {
	fetch        func(into []byte, offset int64) error
	size, offset int64
	window       []byte
	start        int64 // The offset of the window.
}

func (r *reader) Read(p []byte) (int, error) {
	if r.offset >= r.size {
		return 0, io.EOF
	}
	if end := r.start + int64(len(r.window)); r.offset < r.start || r.offset >= end {
		length := firstWindow
		if r.offset == end {
			length = min(max(length, 2*len(r.window)), largestWindow)
		}
		length = int(min(int64(length), r.size-r.offset))
		r.start, r.window = r.offset, slices.Grow(r.window[:0], length)
		if err := r.fetch(r.window[:length], r.start); err != nil {
			return 0, err
		}
		r.window = r.window[:length]
	}
	n := copy(p, r.window[r.offset-r.start:])
	r.offset += int64(n)
	return n, nil
}

func (r *reader) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += r.offset
	case io.SeekEnd:
		offset += r.size
	}
	if offset < 0 {
		return 0, errors.New("seek before the start of a blob")
	}
	r.offset = offset
	return offset, nil
}

func (r *reader) Close() error { return nil }

package s3

import (
	"bytes"
	"context"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

const (
	// partSize is the least that S3 allows.
	partSize     = 5 << 20
	abortTimeout = 5 * time.Second
)

// Put implements blob.Store. It holds one part in memory at a time.
func (s *Store) Put(ctx context.Context, key string, content io.Reader) error {
	name, err := s.name(key)
	if err != nil {
		return err
	}
	var part bytes.Buffer
	if err := nextPart(&part, content); err != nil {
		return err
	}
	if part.Len() < partSize {
		_, err := s.client.PutObject(ctx, &s3.PutObjectInput{Bucket: s.bucket, Key: &name, Body: bytes.NewReader(part.Bytes())})
		return down(ctx, err)
	}

	upload, err := s.client.CreateMultipartUpload(ctx, &s3.CreateMultipartUploadInput{Bucket: s.bucket, Key: &name})
	if err != nil {
		return down(ctx, err)
	}
	if err = s.putParts(ctx, &name, upload.UploadId, &part, content); err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
		defer cancel()
		// If this fails too, the parts are left to the bucket's lifecycle rule.
		_, _ = s.client.AbortMultipartUpload(ctx, &s3.AbortMultipartUploadInput{Bucket: s.bucket, Key: &name, UploadId: upload.UploadId})
	}
	return err
}

// putParts sends the part in hand and the rest of the content, and completes the upload.
func (s *Store) putParts(ctx context.Context, name, upload *string, part *bytes.Buffer, rest io.Reader) error {
	var sent types.CompletedMultipartUpload
	for number := int32(1); part.Len() > 0; number++ {
		result, err := s.client.UploadPart(ctx, &s3.UploadPartInput{
			Bucket: s.bucket, Key: name, UploadId: upload, PartNumber: aws.Int32(number), Body: bytes.NewReader(part.Bytes()),
		})
		if err != nil {
			return down(ctx, err)
		}
		sent.Parts = append(sent.Parts, types.CompletedPart{PartNumber: aws.Int32(number), ETag: result.ETag})
		if part.Len() < partSize {
			break
		}
		if err := nextPart(part, rest); err != nil {
			return err
		}
	}
	_, err := s.client.CompleteMultipartUpload(ctx, &s3.CompleteMultipartUploadInput{Bucket: s.bucket, Key: name, UploadId: upload, MultipartUpload: &sent})
	return down(ctx, err)
}

// nextPart refills the buffer, which grows only as far as the content needs.
func nextPart(part *bytes.Buffer, content io.Reader) error {
	part.Reset()
	_, err := part.ReadFrom(io.LimitReader(content, partSize))
	return err
}

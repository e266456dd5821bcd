// Package s3 owns the blob store of a cluster: one object for each blob, at SITE/KEY in a bucket.
package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"tidings/internal/backend"
	"tidings/internal/config"
)

// Store implements blob.Store.
type Store struct {
	client *s3.Client
	bucket *string
	root   string
}

// Open returns a site's store, without waiting for the server.
func Open(settings config.S3, site string) (*Store, error) {
	if settings.Bucket == "" {
		return nil, errors.New("--s3-bucket is required")
	}
	client, err := newClient(settings)
	if err != nil {
		return nil, err
	}
	return &Store{client: client, bucket: &settings.Bucket, root: site + "/"}, nil
}

// Ping checks that the bucket is there and the credentials reach it.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: s.bucket})
	return down(ctx, err)
}

// Drop removes all of the site's blobs.
func (s *Store) Drop(ctx context.Context) error { return down(ctx, s.deleteUnder(ctx, s.root)) }

// DeletePrefix implements blob.Store.
func (s *Store) DeletePrefix(ctx context.Context, prefix string) error {
	folder, ok := strings.CutSuffix(prefix, "/")
	if !ok {
		return fmt.Errorf("the blob prefix %q does not end in a slash", prefix)
	}
	name, err := s.name(folder)
	if err != nil {
		return err
	}
	return down(ctx, s.deleteUnder(ctx, name+"/"))
}

func (s *Store) deleteUnder(ctx context.Context, prefix string) error {
	// A page holds at most 1,000 objects, which is also the most that one request deletes.
	pages := s3.NewListObjectsV2Paginator(s.client, &s3.ListObjectsV2Input{Bucket: s.bucket, Prefix: &prefix, MaxKeys: aws.Int32(1000)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		if err := s.delete(ctx, page.Contents); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) delete(ctx context.Context, objects []types.Object) error {
	if len(objects) == 0 {
		return nil
	}
	batch := types.Delete{Quiet: aws.Bool(true)}
	for _, object := range objects {
		batch.Objects = append(batch.Objects, types.ObjectIdentifier{Key: object.Key})
	}
	result, err := s.client.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: s.bucket, Delete: &batch})
	if err == nil && len(result.Errors) > 0 {
		return fmt.Errorf("delete %s: %s", aws.ToString(result.Errors[0].Key), aws.ToString(result.Errors[0].Message))
	}
	return err
}

// name returns a blob's name in the bucket. Some servers resolve dots, which would lead out of the site.
func (s *Store) name(key string) (string, error) {
	if !fs.ValidPath(key) || key == "." {
		return "", fmt.Errorf("%q is not a blob key", key)
	}
	return s.root + key, nil
}

// down reports a failed request as an outage, unless it was the caller who gave up.
func down(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return backend.Down("media storage", err)
}

package s3

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"tidings/internal/blob"
)

// Walk implements blob.Walker.
func (s *Store) Walk(ctx context.Context, prefix string, visit blob.Visit) error {
	pages := s3.NewListObjectsV2Paginator(s.client, &s3.ListObjectsV2Input{Bucket: s.bucket, Prefix: new(s.root + prefix)})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return down(ctx, err)
		}
		for _, object := range page.Contents {
			// Some servers and consoles list a folder as an object.
			if name := aws.ToString(object.Key); !strings.HasSuffix(name, "/") {
				if err := s.visit(ctx, strings.TrimPrefix(name, s.root), visit); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (s *Store) visit(ctx context.Context, key string, visit blob.Visit) error {
	content, err := s.Open(ctx, key)
	if errors.Is(err, blob.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	size, _ := content.Seek(0, io.SeekEnd) // Only a seek to before the start fails.
	_, _ = content.Seek(0, io.SeekStart)
	return visit(key, size, content)
}

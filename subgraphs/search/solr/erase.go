package solr

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"tidings/internal/id"
)

const compactTimeout = time.Hour

// Erase implements search.Index.
func (x *Index) Erase(ctx context.Context, account id.ID) (more bool, err error) {
	return false, errors.Join(
		x.remove(ctx, x.documents, fmt.Sprintf("id:%[1]q author:%[1]q", account)),
		x.remove(ctx, x.uses, fmt.Sprintf("author:%[1]q recipient:%[1]q", account)),
	)
}

// Compact implements search.Index. expungeDeletes would pass over a segment that has few deletions.
func (x *Index) Compact(ctx context.Context) error {
	return x.each(func(c *collection) error {
		_, err := c.call(ctx, form("update", url.Values{"optimize": {"true"}, "maxSegments": {"1"}}, compactTimeout))
		return err
	})
}

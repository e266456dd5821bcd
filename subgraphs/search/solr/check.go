package solr

import (
	"context"
	"net/url"
	"slices"
)

// Check reports whether Solr is in cloud mode, and every shard that exists answers. Unlike Ping, it
// makes no collection.
func (x *Index) Check(ctx context.Context) error {
	listed, err := x.client.call(ctx, form("admin/collections", url.Values{"action": {"LIST"}}, readTimeout))
	if err != nil {
		return err
	}
	return x.each(func(c *collection) error {
		if !slices.Contains(listed.Collections, c.name) {
			return nil
		}
		return c.probe(ctx)
	})
}

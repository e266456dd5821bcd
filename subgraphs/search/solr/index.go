// Package solr owns the search index on SolrCloud: two collections, which all sites share, and the
// configsets that they are made from. A put can be found after the next soft commit.
package solr

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"tidings/internal/backend"
	"tidings/internal/config"
)

// Index implements search.Index.
type Index struct {
	site            string
	client          *client
	documents, uses *collection
}

// Open returns a site's index, which makes each collection when it is first used. The observer, if not nil,
// is told of each request.
func Open(settings config.Solr, site string, observer backend.Observer) (*Index, error) {
	if settings.Shards < 1 || settings.Replicas < 1 {
		return nil, errors.New("--solr-shards and --solr-replicas must be at least 1")
	}
	c, err := newClient(settings, observer)
	if err != nil {
		return nil, err
	}
	// The number in a name is the version of the format.
	return &Index{
		site: site, client: c,
		documents: newCollection(c, settings, "tidings_v1", "documents.xml"), uses: newCollection(c, settings, "tidings_uses_v1", "uses.xml"),
	}, nil
}

func (x *Index) each(do func(*collection) error) error {
	if err := do(x.documents); err != nil {
		return err
	}
	return do(x.uses)
}

// Ping makes the collections if they are missing, and checks that every shard answers.
func (x *Index) Ping(ctx context.Context) error {
	return x.each(func(c *collection) error { return c.ping(ctx) })
}

// Refresh makes every put so far searchable at once. It is for tests, which need not then wait.
func (x *Index) Refresh(ctx context.Context) error {
	return x.each(func(c *collection) error { return c.update(ctx, url.Values{"softCommit": {"true"}}, []byte("[]")) })
}

// Drop removes the site's documents.
func (x *Index) Drop(ctx context.Context) error {
	return x.each(func(c *collection) error { return x.remove(ctx, c, "*:*") })
}

// remove deletes the site's documents that match. Unlike a search, it sees those that are not yet committed.
func (x *Index) remove(ctx context.Context, from *collection, query string) error {
	// A site's name is letters, digits and underscores.
	body, err := json.Marshal(map[string]map[string]string{"delete": {"query": fmt.Sprintf("+site:%q +(%s)", x.site, query)}})
	if err != nil {
		return err
	}
	return from.update(ctx, nil, body)
}

// Close releases the connections.
func (x *Index) Close() error {
	x.client.http.CloseIdleConnections()
	return nil
}

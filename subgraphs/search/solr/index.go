// Package solr owns the search index on SolrCloud: one collection, which all sites share, and the
// configset that it is made from. A put can be found after the next soft commit.
package solr

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"tidings/internal/backend"
	"tidings/internal/config"
)

// Index implements search.Index.
type Index struct {
	site       string
	client     *client
	collection collection
	setup      *backend.Setup
	writer     *writer
}

// Open returns a site's index, which makes the collection when it is first used. onCall, if not nil,
// is told of each request.
func Open(settings config.Solr, site string, onCall func(context.Context)) (*Index, error) {
	return open(settings, site, collectionName, onCall)
}

func open(settings config.Solr, site, name string, onCall func(context.Context)) (*Index, error) {
	if settings.Shards < 1 || settings.Replicas < 1 {
		return nil, errors.New("--solr-shards and --solr-replicas must be at least 1")
	}
	c, err := newClient(settings, onCall)
	if err != nil {
		return nil, err
	}
	x := &Index{site: site, client: c, collection: collection{c, name, settings.Shards, settings.Replicas}}
	x.setup = backend.NewSetup(x.collection.ensure)
	x.writer = newWriter(x.add)
	return x, nil
}

// Ping makes the collection if it is missing, and checks that every shard answers.
func (x *Index) Ping(ctx context.Context) error {
	if err := x.setup.Ensure(ctx); err != nil {
		return down(err)
	}
	return x.collection.probe(ctx)
}

// Refresh makes every put so far searchable at once. It is for tests, which need not then wait.
func (x *Index) Refresh(ctx context.Context) error {
	return x.update(ctx, url.Values{"softCommit": {"true"}}, []byte("[]"))
}

// Drop removes the site's documents.
func (x *Index) Drop(ctx context.Context) error {
	// A site's name is letters, digits and underscores.
	return x.update(ctx, nil, fmt.Appendf(nil, `{"delete": {"query": "{!term f=site}%s"}}`, x.site))
}

// Close releases the connections.
func (x *Index) Close() error {
	x.client.http.CloseIdleConnections()
	return nil
}

// call sends a request to the collection. It does not wait long for one that is still being made.
func (x *Index) call(ctx context.Context, r request) (answer, error) {
	waiting, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	if err := x.setup.Ensure(waiting); err != nil {
		return answer{}, down(err)
	}
	r.path = x.collection.name + "/" + r.path
	return x.client.call(ctx, r)
}

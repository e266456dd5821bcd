// Package solrtest owns tests' indexes on the local stack's Solr.
package solrtest

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/stacktest"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/solr"
)

// Refreshed is an index whose reads show every write before them, so that a test can tell a
// document that was refused from one that is not yet visible.
type Refreshed struct{ *solr.Index }

// Open returns an empty index.
func Open(t testing.TB) Refreshed {
	t.Helper()
	cfg := stacktest.Config(t)
	index := contract.Must(solr.Open(cfg.Solr, cfg.Site, nil))(t)
	t.Cleanup(func() { assert.NoError(t, errors.Join(index.Drop(context.WithoutCancel(t.Context())), index.Close())) })
	require.NoError(t, index.Ping(t.Context()))
	return Refreshed{index}
}

// FindPosts implements search.Index.
func (x Refreshed) FindPosts(ctx context.Context, query search.PostQuery) ([]id.ID, error) {
	return fresh(ctx, x.Index, x.Index.FindPosts, query)
}

// FindProfiles implements search.Index.
func (x Refreshed) FindProfiles(ctx context.Context, query search.ProfileQuery) ([]page.Entry, error) {
	return fresh(ctx, x.Index, x.Index.FindProfiles, query)
}

// Tally implements search.Index.
func (x Refreshed) Tally(ctx context.Context, query search.TallyQuery) ([]search.Tally, error) {
	return fresh(ctx, x.Index, x.Index.Tally, query)
}

func fresh[Q, T any](ctx context.Context, index *solr.Index, read func(context.Context, Q) ([]T, error), query Q) ([]T, error) {
	if err := index.Refresh(ctx); err != nil {
		return nil, err
	}
	return read(ctx, query)
}

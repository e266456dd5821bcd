package sqlite_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/sqlitedb"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/search"
	"tidings/subgraphs/search/sqlite"
)

func TestCompactingDropsTheTermsOfErasedPostsFromALargeIndex(t *testing.T) {
	ctx, db := t.Context(), sqlitetest.Open(t)
	index := contract.Must(sqlite.Open(ctx, db))(t)
	// The term sorts last, so only a merge that runs to its end drops it.
	posts := []search.PostDocument{{ID: "pst_gone", AuthorID: "usr_gone", Terms: []string{"zqxsecret"}}}
	for i := range 100 {
		post := search.PostDocument{ID: id.Of(id.Post, fmt.Sprint(i)), AuthorID: "usr_kept"}
		for j := range 100 {
			post.Terms = append(post.Terms, fmt.Sprintf("%dx%dx%0200d", i, j, 0))
		}
		posts = append(posts, post)
	}
	require.NoError(t, index.PutPosts(ctx, posts))
	held := func() []int {
		return contract.Must(sqlitedb.All(ctx, db, sqlitedb.Single[int], "SELECT 1 FROM post_terms_data WHERE instr(block, CAST('zqxsecret' AS BLOB))"))(t)
	}

	contract.Must(index.Erase(ctx, "usr_gone"))(t)
	require.NotEmpty(t, held(), "FTS5 only marks a row as deleted")
	require.NoError(t, index.Compact(ctx))

	assert.Empty(t, held())
}

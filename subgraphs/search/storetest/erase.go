package storetest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/search"
)

func erased(t *testing.T, index search.Index) {
	ctx, fox := t.Context(), []search.Phrase{{"fox"}}
	posts := []search.PostDocument{{ID: "pst_kept", AuthorID: "usr_kept", Version: 1, Terms: fox[0]}}
	for i := range 600 {
		posts = append(posts, search.PostDocument{ID: id.Of(id.Post, fmt.Sprint(i)), AuthorID: "usr_gone", Version: 1, Terms: fox[0]})
	}
	require.NoError(t, index.PutPosts(ctx, posts))
	require.NoError(t, index.PutProfiles(ctx, []search.ProfileDocument{
		{ID: "usr_gone", Version: 1, Handle: "gone", Terms: fox[0]}, {ID: "usr_kept", Version: 1, Handle: "kept", Terms: fox[0]},
	}))

	require.NoError(t, index.PutUses(ctx, []search.Use{use("1", "gone", "#fox"), use("2", "kept", "#fox")}))

	for more := true; more; {
		more = contract.Must(index.Erase(ctx, "usr_gone"))(t)
	}
	require.NoError(t, index.Compact(ctx))

	assert.Equal(t, []id.ID{"pst_kept"}, contract.Must(index.FindPosts(ctx, search.PostQuery{Phrases: fox, Limit: 9}))(t))
	assert.Equal(t, "#fox 1", tally(t, index, search.TallyQuery{Prefix: "#"}))
	for _, phrases := range [][]search.Phrase{fox, nil} {
		assert.Equal(t, []page.Entry{{Position: "kept", ID: "usr_kept"}}, contract.Must(index.FindProfiles(ctx, search.ProfileQuery{Phrases: phrases, Limit: 9}))(t))
	}
}

package storetest

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/search"
)

func noon() time.Time { return time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC) }

func use(key, actor string, subjects ...string) search.Use {
	return search.Use{Key: key, ActorID: id.Of(id.User, actor), PostID: id.Of(id.Post, key), Subjects: subjects, At: noon(), Version: 1}
}

// tally returns each subject with its count, as in "#fox 2, #owl 1".
func tally(t *testing.T, index search.Index, query search.TallyQuery) string {
	t.Helper()
	query.Limit = cmp.Or(query.Limit, 100)
	var all []string
	for _, each := range contract.Must(index.Tally(t.Context(), query))(t) {
		all = append(all, fmt.Sprint(each.Subject, " ", each.Accounts))
	}
	return strings.Join(all, ", ")
}

func usesTallied(t *testing.T, index search.Index) {
	early := use("0", "early", "#fox", "#old")
	early.At = noon().Add(-time.Millisecond)
	uses := []search.Use{early, use("1", "a", "#fox", "#東京 x", "pst_9"), use("2", "b", "#fox", "#fog"), use("3", "b", "#fox", "#owl")}
	for i := range 900 {
		uses = append(uses, use(fmt.Sprint("many", i), fmt.Sprint(i%450), "#crowd"), use(fmt.Sprint("loud", i), "a", "#spam"))
	}
	require.NoError(t, index.PutUses(t.Context(), uses))

	assert.Equal(t, "#crowd 450, #fox 3, #fog 1, #old 1, #owl 1, #spam 1, #東京 x 1", tally(t, index, search.TallyQuery{Prefix: "#"}))
	assert.Equal(t, "#crowd 450, #fox 2, #fog 1, #owl 1", tally(t, index, search.TallyQuery{Prefix: "#", Since: noon(), Limit: 4}))
	assert.Equal(t, "#fox 3, #fog 1", tally(t, index, search.TallyQuery{Prefix: "#fo"}))
	assert.Equal(t, "#東京 x 1", tally(t, index, search.TallyQuery{Prefix: "#東"}))
	assert.Equal(t, "pst_9 1", tally(t, index, search.TallyQuery{Prefix: "pst_", Since: noon()}))
	assert.Empty(t, tally(t, index, search.TallyQuery{Prefix: "#", Since: noon().Add(time.Millisecond)}))
	assert.Equal(t, []search.Tally{{Subject: "#fox", Accounts: 2, First: "pst_1", Last: "pst_3"}},
		contract.Must(index.Tally(t.Context(), search.TallyQuery{Prefix: "#fox", Since: noon(), Limit: 1}))(t))
}

func useVersions(t *testing.T, index search.Index) {
	put := func(version int64, subjects ...string) string {
		u := use("1", "a", subjects...)
		u.Version = version
		require.NoError(t, index.PutUses(t.Context(), []search.Use{u}))
		return tally(t, index, search.TallyQuery{Prefix: "#"})
	}
	assert.Equal(t, "#second 1", put(2, "#second"))
	assert.Equal(t, "#second 1", put(1, "#first"))
	assert.Equal(t, "#again 1", put(2, "#again"))
	assert.Empty(t, put(3))
	assert.Empty(t, put(2, "#again"))
}

func usesRemoved(t *testing.T, index search.Index) {
	lasting, later := use("1", "a", "#lasting"), use("2", "a", "#later")
	lasting.Lasting, later.At = true, noon().Add(time.Second)
	uses := []search.Use{lasting, later, use("3", "a", "#passing")}
	for i := range 600 {
		uses = append(uses, use(fmt.Sprint("b", i), "b", "#dropped"))
	}
	require.NoError(t, index.PutUses(t.Context(), uses))

	require.NoError(t, index.DropUses(t.Context(), "usr_b"))
	assert.Equal(t, "#lasting 1, #later 1, #passing 1", tally(t, index, search.TallyQuery{Prefix: "#"}))
	require.NoError(t, index.SweepUses(t.Context(), later.At))
	assert.Equal(t, "#lasting 1, #later 1", tally(t, index, search.TallyQuery{Prefix: "#"}))
}

func usesErased(t *testing.T, index search.Index) {
	to, other := use("2", "b", "pst_1"), use("3", "b", "pst_9")
	to.RecipientID, other.RecipientID = "usr_a", "usr_c"
	require.NoError(t, index.PutUses(t.Context(), []search.Use{use("1", "a", "pst_8"), to, other}))
	assert.False(t, contract.Must(index.Erase(t.Context(), "usr_a"))(t))
	assert.Equal(t, "pst_9 1", tally(t, index, search.TallyQuery{Prefix: "pst_"}))
}

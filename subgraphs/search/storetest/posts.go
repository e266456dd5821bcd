package storetest

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/search"
)

func post(ids *id.Source, terms string, tags ...string) search.PostDocument {
	return search.PostDocument{ID: ids.New(id.Post), AuthorID: "usr_author", Version: 1, Terms: strings.Fields(terms), Tags: tags}
}

func phrases(texts ...string) []search.Phrase {
	all := make([]search.Phrase, len(texts))
	for i, text := range texts {
		all[i] = strings.Fields(text)
	}
	return all
}

func findPosts(t *testing.T, index search.Index, tags []string, texts ...string) []id.ID {
	t.Helper()
	return contract.Must(index.FindPosts(t.Context(), search.PostQuery{Phrases: phrases(texts...), Tags: tags, Limit: 100}))(t)
}

func postsMatched(t *testing.T, index search.Index) {
	ids := id.NewSource(time.Now)
	a, b := post(ids, "red fox runs", "wild"), post(ids, "fox red wild", "pet", "tame")
	require.NoError(t, index.PutPosts(t.Context(), []search.PostDocument{a, b}))
	require.NoError(t, index.PutPosts(t.Context(), nil))

	assert.Equal(t, []id.ID{b.ID, a.ID}, findPosts(t, index, nil, "red", "fox"))
	assert.Equal(t, []id.ID{a.ID}, findPosts(t, index, nil, "red fox"))
	assert.Equal(t, []id.ID{a.ID}, findPosts(t, index, []string{"wild"}))
	assert.Equal(t, []id.ID{b.ID}, findPosts(t, index, nil, "wild"))
	assert.Equal(t, []id.ID{b.ID}, findPosts(t, index, []string{"tame", "pet"}, "fox"))
	assert.Empty(t, findPosts(t, index, nil, "red runs"))
	assert.Empty(t, findPosts(t, index, []string{"pet"}, "runs"))
	assert.Empty(t, findPosts(t, index, []string{"pet", "wild"}))

	require.NoError(t, index.PutPosts(t.Context(), []search.PostDocument{post(ids, "night * train")}))
	assert.Len(t, findPosts(t, index, nil, "night", "train"), 1)
	assert.Empty(t, findPosts(t, index, nil, "night train"))
}

func postsNarrowed(t *testing.T, index search.Index) {
	ids := id.NewSource(time.Now)
	a, b, c, d := post(ids, "red fox", "en"), post(ids, "fox red", "de", "pet"), post(ids, "red owl", "fr"), post(ids, "fox")
	b.AuthorID, c.AuthorID = "usr_b", "usr_c"
	require.NoError(t, index.PutPosts(t.Context(), []search.PostDocument{a, b, c, d}))
	names := map[id.ID]string{a.ID: "a", b.ID: "b", c.ID: "c", d.ID: "d"}
	for _, each := range []struct {
		want  string
		query search.PostQuery
	}{
		{"db", search.PostQuery{Phrases: phrases("fox"), NotPhrases: phrases("red fox")}},
		{"a", search.PostQuery{Phrases: phrases("red"), NotPhrases: phrases("owl"), NotTags: []string{"pet"}}},
		{"dc", search.PostQuery{NotTags: []string{"en", "de"}}},
		{"ca", search.PostQuery{AnyTag: []string{"en", "fr"}}},
		{"a", search.PostQuery{Phrases: phrases("fox"), AnyTag: []string{"en", "fr"}}},
		{"da", search.PostQuery{Authors: []id.ID{a.AuthorID}}},
		{"d", search.PostQuery{Authors: []id.ID{a.AuthorID}, NotPhrases: phrases("red")}},
		{"a", search.PostQuery{Authors: []id.ID{a.AuthorID}, Phrases: phrases("red")}},
		{"c", search.PostQuery{Authors: []id.ID{"usr_b", "usr_c"}, Phrases: phrases("red"), NotTags: []string{"pet"}}},
		{"da", search.PostQuery{Phrases: phrases("fox"), NotAuthors: []id.ID{"usr_b", "usr_c"}}},
		{"cb", search.PostQuery{From: b.ID, Before: d.ID}},
		{"db", search.PostQuery{Phrases: phrases("fox"), From: b.ID}},
		{"dcba", search.PostQuery{From: id.Earliest(id.Post, a.ID.Time())}},
		{"", search.PostQuery{Before: id.Earliest(id.Post, a.ID.Time())}},
	} {
		for each.query.Limit = 1; each.query.Limit <= 4; each.query.Limit += 3 {
			var got strings.Builder
			for _, found := range contract.Must(index.FindPosts(t.Context(), each.query))(t) {
				got.WriteString(names[found])
			}
			assert.Equal(t, each.want[:min(len(each.want), each.query.Limit)], got.String(), "%+v", each.query)
		}
	}
}

func termsExact(t *testing.T, index search.Index) {
	ids, long := id.NewSource(time.Now), strings.Repeat("x", 239)
	terms := []string{
		"run", "runs", "and", "or", "not", "near", "_", "a_b", "a*b", "*", "a", "#\u20e3", "*\u20e3", "e", "é", "パ", "バ",
		"हिन्दी", "हिन", "\u0e48", "👨", "👨\u200d👩\u200d👧", long + "a", long + "b",
	}
	var posts []search.PostDocument
	for _, term := range terms {
		posts = append(posts, post(ids, term, term))
	}
	require.NoError(t, index.PutPosts(t.Context(), posts))
	for i, term := range terms {
		assert.Equal(t, []id.ID{posts[i].ID}, findPosts(t, index, nil, term), term)
		assert.Equal(t, []id.ID{posts[i].ID}, findPosts(t, index, []string{term}), term)
	}
}

func postsPaged(t *testing.T, index search.Index) {
	var posts []search.PostDocument
	var want []id.ID
	ids := id.NewSource(func() time.Time { return time.UnixMilli(1e12 + int64(len(posts)/7)) })
	for range 40 {
		posts = append(posts, post(ids, "word"))
		want = slices.Insert(want, 0, posts[len(posts)-1].ID)
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(posts), func(i, j int) { posts[i], posts[j] = posts[j], posts[i] })
	require.NoError(t, index.PutPosts(t.Context(), posts))

	query := search.PostQuery{Phrases: phrases("word"), Limit: 3}
	for page := range slices.Chunk(want, query.Limit) {
		require.Equal(t, page, contract.Must(index.FindPosts(t.Context(), query))(t))
		query.Before = page[len(page)-1]
	}
	assert.Empty(t, contract.Must(index.FindPosts(t.Context(), query))(t))
}

func postVersions(t *testing.T, index search.Index) {
	document := post(id.NewSource(time.Now), "")
	put := func(version int64, terms ...string) {
		document.Version, document.Terms, document.Tags = version, terms, terms
		require.NoError(t, index.PutPosts(t.Context(), []search.PostDocument{document}))
	}
	put(2, "edited")
	put(1, "first")
	assert.Empty(t, findPosts(t, index, nil, "first"))
	assert.Len(t, findPosts(t, index, nil, "edited"), 1)

	put(2, "reindexed")
	assert.Empty(t, findPosts(t, index, nil, "edited"))
	assert.Len(t, findPosts(t, index, nil, "reindexed"), 1)

	put(3)
	put(2, "reindexed")
	assert.Empty(t, findPosts(t, index, nil, "reindexed"))
	assert.Empty(t, findPosts(t, index, []string{"reindexed"}))
}

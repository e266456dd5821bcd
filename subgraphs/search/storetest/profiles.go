package storetest

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/search"
)

func profile(handle, terms string) search.ProfileDocument {
	return search.ProfileDocument{ID: id.Of(id.User, handle), Version: 1, Handle: handle, Terms: strings.Fields(terms)}
}

func findProfiles(t *testing.T, index search.Index, query search.ProfileQuery) []page.Entry {
	t.Helper()
	query.Limit = cmp.Or(query.Limit, 100)
	return contract.Must(index.FindProfiles(t.Context(), query))(t)
}

func profilesMatched(t *testing.T, index search.Index) {
	require.NoError(t, index.PutProfiles(t.Context(), []search.ProfileDocument{
		profile("reader", "night owl"), profile("read_er", "owl night"), profile("read", ""),
		profile("read2", "owl"), profile("author", "night owl"), profile("unread", "lark"),
	}))
	for want, query := range map[string]search.ProfileQuery{
		"read read2 read_er reader": {HandlePrefix: "read"},
		"read2 read_er":             {HandlePrefix: "read", AfterHandle: "read", Limit: 2},
		"read_er":                   {HandlePrefix: "read_"},
		"author read_er reader":     {Phrases: phrases("owl", "night")},
		"author reader":             {Phrases: phrases("night owl")},
		"author":                    {Phrases: phrases("owl"), NotHandlePrefix: "read"},
		"unread":                    {Phrases: phrases("lark"), NotHandlePrefix: "read"},
		"read2":                     {Phrases: phrases("owl"), AfterHandle: "author", Limit: 1},
		"read2 reader":              {HandlePrefix: "read", Among: []id.ID{"usr_reader", "usr_author", "usr_read2"}},
		"author read2":              {Phrases: phrases("owl"), NotAmong: []id.ID{"usr_reader", "usr_read_er"}},
		"reader":                    {Phrases: phrases("night owl"), HandlePrefix: "r"},
	} {
		var entries []page.Entry
		for handle := range strings.FieldsSeq(want) {
			entries = append(entries, page.Entry{Position: handle, ID: id.Of(id.User, handle)})
		}
		assert.Equal(t, entries, findProfiles(t, index, query))
	}
}

func profileVersions(t *testing.T, index search.Index) {
	put := func(version int64, name string) {
		document := search.ProfileDocument{ID: "usr_author", Version: version, Handle: name, Terms: []string{name}}
		require.NoError(t, index.PutProfiles(t.Context(), []search.ProfileDocument{document}))
	}
	put(1, "first")
	put(3, "third")
	put(3, "reindexed")
	put(2, "second")
	for name, want := range map[string]int{"first": 0, "second": 0, "third": 0, "reindexed": 1} {
		assert.Len(t, findProfiles(t, index, search.ProfileQuery{HandlePrefix: name}), want, name)
		assert.Len(t, findProfiles(t, index, search.ProfileQuery{Phrases: phrases(name)}), want, name)
	}
}

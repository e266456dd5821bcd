package partners_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/subgraphs/users/partners"
)

const apollo = `{"format": "apollo-persisted-query-manifest", "version": 1, "operations": `

func TestBothKindsOfManifestGiveTheirDocuments(t *testing.T) {
	want := []partners.Document{{ID: "b.1", Text: "{ a(x: \"é\") }\n"}, {ID: "a", Text: "{ b }"}}
	for _, manifest := range []string{
		`{"b.1": "{ a(x: \"\u00e9\") }\n", "a": "{ b }"}`,
		"\r\n" + apollo + `[{"id": "b.1", "body": "{ a(x: \"é\") }\n", "type": "query"}, {"body": "{ b }", "id": "a"}]}` + "\r\n",
		`{"Operations": [{"ID": "b.1", "Body": "{ a(x: \"é\") }\n"}, {"id": "a", "body": "{ b }"}], "Version": "1", "Format": "apollo-persisted-query-manifest"}`,
	} {
		assert.Equal(t, want, contract.Must(partners.ParseManifest(manifest))(t), manifest)
	}
}

func TestABadManifestSaysWhy(t *testing.T) {
	for manifest, want := range map[string]string{
		" \n":                                  "empty",
		"{\n\"a\": \"{ b }\",\n}":              "line 3",
		`{"a": "{ b }"} {"c": "{ d }"}`:        "line 1",
		`["{ a }"]`:                            "is a JSON object",
		`{"a": {"source": "{ b }"}}`:           `the value of "a"`,
		`{"version": 2, "operations": []}`:     "its format",
		apollo + `[{"name": "A", "id": "1"}]}`: `operation 1 ("A") needs an id and a body`,
		`{"format": "apollo-persisted-query-manifest", "version": 2}`: `version is "2"`,
	} {
		_, err := partners.ParseManifest(manifest)
		assert.ErrorContains(t, err, want, manifest)
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add(`{"a": "{ b }"}`)
	f.Add(apollo + `[{"id": "a", "body": "{ b }"}]}`)
	f.Fuzz(func(t *testing.T, manifest string) {
		if documents, err := partners.ParseManifest(manifest); err != nil {
			assert.Empty(t, documents)
		}
	})
}

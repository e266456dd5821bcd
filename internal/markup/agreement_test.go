package markup_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/markup"
)

// differences gives, by a case's description, why Tidings reads it another way. twitter-text knows the
// form of Twitter's own short links, and Tidings treats all hosts alike.
var differences = map[string]string{
	"Extract a t.co URL with a trailing apostrophe":           "a path may end in 's, as Wikipedia's page for McDonald's does",
	"Extract a t.co URL with a trailing hyphen":               "a path may end in a hyphen, as the same suite requires of other hosts",
	"DO NOT extract URLs with > 40 characters in a t.co slug": "a path may be of any length",
}

func TestAgreementWithTwitterText(t *testing.T) {
	dir := os.Getenv("TIDINGS_TESTDATA")
	if dir == "" {
		t.Skip("set TIDINGS_TESTDATA to a folder that holds text/twitter_text_extract.json")
	}
	file, err := fs.ReadFile(os.DirFS(dir), "text/twitter_text_extract.json")
	require.NoError(t, err)
	var groups map[string][]struct {
		Description, Text string
		Expected          []string
	}
	require.NoError(t, json.Unmarshal(file, &groups))
	kinds := map[string]markup.Kind{"hashtags": markup.Hashtag, "mentions": markup.Mention, "urls": markup.Link}
	require.Len(t, groups, len(kinds))

	for group, kind := range kinds {
		agreed, cases := 0, groups[group]
		for _, c := range cases {
			var got []string
			for _, e := range markup.Parse(c.Text) {
				if e.Kind == kind && kind == markup.Link {
					got = append(got, c.Text[e.Start:e.End])
				} else if e.Kind == kind {
					got = append(got, e.Value)
				}
			}
			same, reason := slices.Equal(got, c.Expected), differences[c.Description]
			assert.Equal(t, reason == "", same, "%s: got %q, and the suite has %q", c.Description, got, c.Expected)
			if same {
				agreed++
			} else {
				t.Logf("%s: %s", c.Description, reason)
			}
		}
		t.Logf("%s: %d of %d", group, agreed, len(cases))
		assert.GreaterOrEqual(t, float64(agreed)/float64(len(cases)), 0.95, group)
	}
}

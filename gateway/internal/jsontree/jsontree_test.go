package jsontree_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/gateway/internal/jsontree"
)

func decode(t *testing.T, data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

func FuzzParseAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		` { "a" : [ 1, -0.5e+3, true, false, null, {} , [] ], "\u0062\n\"" : "\ud83d\ude00\/" } `,
		``, `{`, `[1,]`, `{"a":1,}`, `{"a"}`, `{a:1}`, `[1 2]`, `01`, `-`, `1.`, `1e`, `tru`, `nullx`, `"\x"`, `"\u12"`, "\"\n\"", `"a`, "1\x00",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > 500 {
			t.Skip("the parsers' depth limits differ")
		}
		tree, err := jsontree.Parse(data)
		require.Equal(t, json.Valid(data), err == nil)
		if err == nil {
			clone, _ := new(jsontree.Arena).Clone(tree)
			assert.Equal(t, decode(t, data), decode(t, clone.AppendTo(nil)))
		}
	})
}

func TestDepthIsBounded(t *testing.T) {
	_, err := jsontree.Parse([]byte(strings.Repeat("[", 1000) + strings.Repeat("]", 1000)))
	assert.Error(t, err)
}

func TestMerge(t *testing.T) {
	into, err := jsontree.Parse([]byte(`{"kept":1,"list":[{"a":1},null,{"a":3}]}`))
	require.NoError(t, err)
	from, err := jsontree.Parse([]byte(`{"kept":2,"new":{},"list":[{"b":1},{"b":2}]}`))
	require.NoError(t, err)
	into.Merge(from)
	assert.JSONEq(t, `{"kept":1,"new":{},"list":[{"a":1,"b":1},null,{"a":3}]}`, string(into.AppendTo(nil)))
}

func TestAStringsSpecialBytesAreFoundAtEveryPlace(t *testing.T) {
	for place := range 20 {
		for c := range 256 {
			text := strings.Repeat("é", 10)[:place] + string([]byte{byte(c)}) + "#]!\x7f tail"
			_, err := jsontree.Parse([]byte(`"` + text + `"`))
			require.Equal(t, json.Valid([]byte(`"`+text+`"`)), err == nil, "%q", text)

			text = strings.ToValidUTF8(text, "?")
			require.Equal(t, text, decode(t, jsontree.AppendString(nil, text)))
		}
	}
}

func TestAnArenaKeepsItsTreesWhileItGrowsAndThenStopsAllocating(t *testing.T) {
	var arena jsontree.Arena
	var documents [50][]byte
	var trees [50]*jsontree.Value
	for i := range documents {
		documents[i] = []byte(`{"list":[` + strings.Repeat(`"item",`, i) + `null]}`)
	}
	parseAll := func() {
		arena.Reset()
		for i, document := range documents {
			trees[i], _ = arena.Parse(document)
		}
	}
	for range 3 {
		parseAll()
		for i, tree := range trees {
			require.Equal(t, documents[i], tree.AppendTo(nil))
		}
	}
	assert.Zero(t, testing.AllocsPerRun(3, parseAll))
}

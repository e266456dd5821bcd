package edgelist_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"tidings/internal/contract"
	"tidings/internal/edgelist"
	"tidings/internal/fault"
)

func gzipped(t *testing.T, text string) string {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	contract.Must(w.Write([]byte(text)))(t)
	require.NoError(t, w.Close())
	return file.String()
}

func TestFormsOfOneGraph(t *testing.T) {
	utf16 := contract.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("1\t2\r\n7\t300\r\n"))(t)
	want := &edgelist.Graph{Nodes: []uint64{1, 2, 7, 300}, Edges: []edgelist.Edge{{From: 1, To: 2}, {From: 7, To: 300}}}
	for name, file := range map[string]string{
		"spaces":             "  7   300 \n1 2",
		"tabs and spaces":    "1\t\t2\n7 300\t\n",
		"commas":             "1, 2\r\n7,300\r\n",
		"semicolons and CR":  "1;2\r7;300\r",
		"gzip":               gzipped(t, "1 2\n7 300\n"),
		"BOM":                "\ufeff1,2\n7,300\n",
		"UTF-16":             utf16,
		"comments":           "# Nodes: 4\n% caf\xe9\n1 2 # first\n// 5 6\n\"# a, b\"\n7 300\n",
		"a comment in prose": "# edges lead to a target from a source\n1 2\n7 300\n",
		"empty rows":         "\n,,\n1,2\n\"\",\"\"\n \n7,300\n",
		"any header":         "node_1,node_2\n1,2\n7,300\n",
		"titles":             "Export 2024,,\nFollows from A to B\n\nSource,Target,Weight\n1,2,3\n7,300,4\n",
		"quotes":             "\"1\",\"2\",\"a \"\"b\"\"; c\"\n\"7\",\"300\",5\" disk\n",
		"sep":                "sep=|\n1|2\n7|300\n",
		"decimal commas":     "1;2;0,5\n7,0;300;1,25\n",
		"weights":            "1 2 0,5\n7 300\n",
		"attributes":         "1 2 {'weight': 3, 'kind': 'a'}\n7 300 {}\n",
		"padded numbers":     "001,2.0\n7.00,300\n",
		"exponents":          "1e+00 2.000000000000000000e+00\n7.000E+00 3e+02\n",
		"reversed":           "followee_id,follower_id\n2,1\n300,7\n",
		"reversed in prose":  "target source\n2 1 9\n300 7 9\n",
		"reversed comment":   "# ToNodeId\tFromNodeId\n2\t1\n300\t7\n",
		"index column":       ",source,target\n0,1,2\n1,7,300\n",
		"numbered by #":      "#,from,to\n1,1,2\n2,7,300\n",
		"label column":       "label\tsrc\tdst\n\t1\t2\nb c\t7\t300\n",
		"Matrix Market":      "%%MatrixMarket matrix coordinate pattern general\n300 300 2\n1 2\n7 300\n",
	} {
		graph, err := edgelist.Read(iotest.OneByteReader(strings.NewReader(file)), false)
		if assert.NoError(t, err, name) {
			assert.Equal(t, want, graph, name)
		}
	}
}

func TestSelfLoopsAndRepeatsAreCounted(t *testing.T) {
	const file = "2 1\n1 2\n9 9\n1 2\n9 9\n3 1\n"
	assert.Equal(t, &edgelist.Graph{
		Nodes: []uint64{1, 2, 3, 9}, Edges: []edgelist.Edge{{From: 1, To: 2}, {From: 2, To: 1}, {From: 3, To: 1}}, SelfLoops: 2, Repeats: 1,
	}, contract.Must(edgelist.Read(strings.NewReader(file), false))(t))
	assert.Equal(t, &edgelist.Graph{
		Nodes: []uint64{1, 2, 3, 9}, Edges: []edgelist.Edge{{From: 1, To: 2}, {From: 1, To: 3}, {From: 2, To: 1}, {From: 3, To: 1}}, SelfLoops: 2, Repeats: 2,
	}, contract.Must(edgelist.Read(strings.NewReader(file), true))(t))
}

func TestRefusals(t *testing.T) {
	var long strings.Builder
	for i := range 5000 {
		fmt.Fprintln(&long, i, i*i)
	}
	packed := gzipped(t, long.String())
	for _, c := range []struct{ file, message string }{
		{"1 2\r\n\r\n3 x\r\n", `line 3 ("3 x"): "x" is not a node number`},
		{"1 x\n1 2\n", `line 1 ("1 x")`},
		{"x,1\n1,2\n", `line 1 ("x,1")`},
		{"5\n1 2\n", `line 1 ("5")`},
		{"source,target\na,b\n1,2\n", `line 2 ("a,b")`},
		{"u,v\na,b\n1,2\n", `line 2 ("a,b")`},
		{"1 2\n3\n", `line 2 ("3")`},
		{"1,2,5\n3,,5\n", `line 2 ("3,,5")`},
		{"1\t2\t5\n3\t\t5\n", "line 2"},
		{"1\t2\t5\n\t3\t5\n", "line 2"},
		{"1\t\t5\n1\t2\t5\n", "line 1"},
		{"-1 2\n", `"-1" is not a node number`},
		{"1 2.5\n", `"2.5" is not a node number`},
		{"1,1.2E+11\n", `"1.2E+11" is not a node number`},
		{"1 18446744073709551616\n", "too large"},
		{"1.234 5\n", `"1.234" is ambiguous`},
		{"1;7.000\n", `"7.000" is ambiguous`},
		{"1,234\t5\n", `"1,234" is ambiguous`},
		{"1,234 5,678\n", `line 1`},
		{"1 234;5\n", `"1 234" is not a node number`},
		{"1\t2\n1,234\n", `line 2 ("1,234")`},
		{"1,2,\"a\n3,4,b\"\n", "quote is not closed"},
		{"1 2 3 4 5\n2 3\n", "adjacency list"},
		{",a,b\n0,1,2\n", "name them source and target"},
		{"index a b\n0 1 2\n", "name them source and target"},
		{"node2,node1\n1,2\n", "name them source and target"},
		{"1,2\n#N/A,3\n", `line 2 ("#N/A,3")`},
		{"1 1.23457e+06\n", "not a node number"},
		{"id,a,b\n0,1,2\n", "name them source and target"},
		{"user_id,follower_id\n1,2\n", "name them source and target"},
		{"\"from\" \"to\"\n\"1\" 5 7\n", "name every column"},
		{"1 2\n" + strings.Repeat("3", 1<<17), "line 2 is longer"},
		{packed[:len(packed)/2], "cut short"},
		{packed[:len(packed)-2], "cut short"},
		{packed[:5], "cut short"},
		{"", "no edges"},
		{"# nothing\nsource,target\n", "no edges"},
		{"4 4\n", "no edges"},
		{strings.Repeat("a b\n", 20) + "1 2\n", `line 1 ("a b")`},
	} {
		_, err := edgelist.Read(strings.NewReader(c.file), false)
		assert.ErrorContains(t, err, c.message, "%.40q", c.file)
		assert.True(t, fault.Is(err, fault.BadUserInput), "%.40q", c.file)
	}
}

package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)\n```$")

// manualPages returns the paths of the README and all the docs, from the project's root.
func manualPages(t *testing.T) (pages []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		for _, file := range contract.Must(filepath.Glob(filepath.Join(stacktest.Root(), pattern)))(t) {
			pages = append(pages, contract.Must(filepath.Rel(stacktest.Root(), file))(t))
		}
	}
	require.Contains(t, pages, "docs/stores/s3.md")
	return pages
}

func submatches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

func TestTheManualsLinksLeadSomewhereAndItsIndexIsWhole(t *testing.T) {
	t.Parallel()
	prose := func(page string) string { return fenced.ReplaceAllString(projectFile(t, page), "") }
	unlisted := manualPages(t)
	for _, page := range manualPages(t) {
		for _, link := range submatches(`\]\(([^):]+)\)`, prose(page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if page == "docs/README.md" {
				unlisted = slices.DeleteFunc(unlisted, func(other string) bool { return other == target })
			}
			if _, err := os.Stat(filepath.Join(stacktest.Root(), target)); !assert.NoError(t, err, page) || anchor == "" {
				continue
			}
			var anchors []string
			for _, heading := range submatches(`(?m)^#+ (.*)`, prose(target)) {
				anchors = append(anchors, strings.ReplaceAll(regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
			}
			assert.Contains(t, anchors, anchor, "%s links to %s", page, link)
		}
	}
	assert.ElementsMatch(t, []string{"README.md", "docs/README.md"}, unlisted, "docs/README.md lists every other page")
}

func TestTheErrorReferenceHasEveryCode(t *testing.T) {
	t.Parallel()
	source := projectFile(t, "internal/fault/fault.go") + projectFile(t, "gateway/internal/wire/errors.go")
	codes := slices.Compact(slices.Sorted(slices.Values(submatches(`= "([A-Z_]+)"`, source))))
	require.Contains(t, codes, "CONFLICT")
	assert.ElementsMatch(t, codes, submatches("(?m)^\\| `([A-Z_]+)` \\|", projectFile(t, "docs/errors.md")))
}

// example is one operation of the manual, with the fragments of its block.
type example struct {
	text string
	*ast.OperationDefinition
}

// examplesOf returns the operations in a page's GraphQL blocks and JSON requests. A block may list several that have no name.
func examplesOf(t *testing.T, page string) (examples []example) {
	blocks := codeBlocks(t, page, "graphql")
	for _, quoted := range submatches(`\{"query": ("(?:[^"\\]|\\.)*\{(?:[^"\\]|\\.)*")`, projectFile(t, page)) {
		var query string
		require.NoError(t, json.Unmarshal([]byte(quoted), &query))
		blocks = append(blocks, query)
	}
	for _, block := range blocks {
		document, err := parser.ParseQuery(&ast.Source{Name: page, Input: block})
		require.NoError(t, err)
		var starts []int
		for _, operation := range document.Operations {
			starts = append(starts, operation.Position.Start)
		}
		runes, fragments := []rune(block), ""
		if len(document.Fragments) > 0 { // They come last.
			start := document.Fragments[0].Position.Start
			runes, fragments = runes[:start], string(runes[start:])
		}
		starts = append(starts, len(runes))
		for i, operation := range document.Operations {
			examples = append(examples, example{string(runes[starts[i]:starts[i+1]]) + fragments, operation})
		}
	}
	return examples
}

func TestTheManualsOperationsRun(t *testing.T) {
	t.Parallel()
	schema := contract.Must(gqlparser.LoadSchema(&ast.Source{Input: projectFile(t, "schema.graphqls")}))(t)
	site, ran := testrig.Start(t), 0
	author := site.SignUp("demo_hills")
	for _, page := range manualPages(t) {
		// The how-to has a schema and a test of its own.
		if page == subgraphsPage || len(examplesOf(t, page)) == 0 {
			continue
		}
		reader := newManualReader(site, author, page)
		for _, e := range examplesOf(t, page) {
			if _, errs := gqlparser.LoadQueryWithRules(schema, e.text, nil); assert.Empty(t, errs, page) {
				reader.run(t, e)
				ran++
			}
		}
	}
	assert.Greater(t, ran, 25)
}

// manualReader is an account that has what one page's examples speak of.
type manualReader struct {
	*testrig.Client
	page         string
	placeholders *strings.Replacer
	// values are for variables, by the argument that takes them: alone, or after its root field.
	values vars
}

func newManualReader(site *testrig.Site, author *testrig.Client, page string) manualReader {
	handle := "of_" + strings.ReplaceAll(strings.TrimSuffix(path.Base(page), ".md"), "-", "_")
	signUp := site.SignUp
	if page == "docs/moderation.md" {
		signUp = func(handle string) *testrig.Client { return site.Staff(handle, "admin") }
	}
	c := signUp(handle)
	c.Follow(author)
	before := c.Do(`{ homeFeed { liveCursor } notifications { liveCursor } }`)
	post := author.Post("Hello @" + handle + " #tides")
	site.Settle()
	list := c.Do(`mutation { createList(name: "Examples") { list { id } } }`).Get("createList.list.id").Str
	return manualReader{
		Client: c, page: page,
		placeholders: strings.NewReplacer("usr_…", author.ID, "pst_…", post, "lst_…", list, `password: "…"`, `password: "`+testrig.Password+`"`),
		values: vars{
			"userId": author.ID, "postId": post, "post id": post, "listId": list, "handle": author.Handle, "csv": author.Handle, "query": "tides",
			"upTo":                     c.Do(`{ notifications { pageInfo { startCursor } } }`).Get("notifications.pageInfo.startCursor").Str,
			"homeFeedEvents after":     before.Get("homeFeed.liveCursor").Str,
			"notificationEvents after": before.Get("notifications.liveCursor").Str,
		},
	}
}

func (r manualReader) run(t *testing.T, e example) {
	text, given := r.placeholders.Replace(e.text), vars{}
	for _, selection := range e.SelectionSet {
		field := selection.(*ast.Field)
		for _, argument := range field.Arguments {
			for _, key := range []string{argument.Name, field.Name + " " + argument.Name} {
				if value, known := r.values[key]; known && argument.Value.Kind == ast.Variable {
					given[argument.Value.Raw] = value
				}
			}
		}
	}
	if e.Operation == ast.Subscription {
		require.NotEmpty(t, given, "%s: give %s a cursor among %v", r.page, text, slices.Sorted(maps.Keys(r.values)))
		assert.True(t, r.Subscribe(text, given).Next().IsObject(), r.page)
		return
	}
	response := r.Try(text, given)
	assert.Empty(t, response.Get("errors").Raw, "%s: %s", r.page, text)
	assert.True(t, response.Get("data").IsObject(), "%s: %s", r.page, text)
}

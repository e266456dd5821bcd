package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

func get(t *testing.T, site Site, path string, headers ...string) *httptest.ResponseRecorder {
	mux := http.NewServeMux()
	require.NoError(t, Mount(mux, site))
	request, response := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	for i := 0; i+1 < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	mux.ServeHTTP(response, request)
	return response
}

func TestEveryOperationIsValidAndUsed(t *testing.T) {
	sdl, err := os.ReadFile("../schema.graphqls")
	require.NoError(t, err)
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: string(sdl)})
	files, err := readFiles()
	require.NoError(t, err)
	var code strings.Builder
	for name, content := range files {
		if strings.HasSuffix(name, ".js") && name != "api/types.js" {
			code.Write(content)
		}
	}

	operations := gjson.Get(get(t, Site{}, "/client/operations.json").Body.String(), "operations").Array()
	require.NotEmpty(t, operations)
	for _, operation := range operations {
		name, body := operation.Get("name").Str, operation.Get("body").Str
		_, problems := gqlparser.LoadQueryWithRules(schema, body, nil)
		assert.Empty(t, problems, name)
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(body))), operation.Get("id").Str, name)
		assert.True(t, strings.Contains(code.String(), `"`+name+`"`), "nothing runs %s", name)
	}
}

func TestFilesAreCachedForGoodAndThePageIsNot(t *testing.T) {
	page := get(t, Site{}, "/")
	assert.Equal(t, "no-cache", page.Header().Get("Cache-Control"))
	assert.Equal(t, http.StatusNotModified, get(t, Site{}, "/", "If-None-Match", page.Header().Get("ETag")).Code)

	main := "/" + regexp.MustCompile(`client/\w+/main\.js`).FindString(page.Body.String())
	script := get(t, Site{}, main, "Accept-Encoding", "gzip")
	assert.Contains(t, script.Header().Get("Content-Type"), "text/javascript")
	assert.Contains(t, script.Header().Get("Cache-Control"), "immutable")
	assert.Equal(t, "gzip", get(t, Site{}, "/", "Accept-Encoding", "gzip").Header().Get("Content-Encoding"))
	assert.Equal(t, "no-cache", get(t, Site{}, "/client/another/main.js").Header().Get("Cache-Control"), "another release's URL")
	assert.Equal(t, http.StatusNotFound, get(t, Site{}, strings.Replace(main, "main", "missing", 1)).Code)
}

func TestThePolicyAdmitsOnlyMediaFromElsewhere(t *testing.T) {
	policy := get(t, Site{MediaOrigins: []string{"https://cdn.example.org"}}, "/").Header().Get("Content-Security-Policy")
	assert.NotContains(t, policy, "unsafe")
	assert.Subset(t, strings.Split(policy, "; "), []string{
		"default-src 'none'", "script-src 'self'", "style-src 'self'", "connect-src 'self'", "require-trusted-types-for 'script'",
		"img-src 'self' blob: https://cdn.example.org", "media-src 'self' blob: https://cdn.example.org",
	})
}

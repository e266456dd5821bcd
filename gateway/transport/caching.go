package transport

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// revalidate tells caches what they may do with a response. If the client
// already has it, it answers 304 and reports true.
func revalidate(ctx context.Context, w http.ResponseWriter, r *http.Request, op Operation, body []byte) bool {
	cacheable, ok := op.(Cacheable)
	// The data is an object or null, so only errors can end a response with a list.
	if !ok || op.Kind() != ast.Query || bytes.HasSuffix(body, []byte("]}")) {
		return false
	}
	control, vary := cacheable.Caching(ctx)
	w.Header().Set("Cache-Control", control)
	w.Header().Add("Vary", vary)
	if r.Method != http.MethodGet {
		return false
	}
	digest := sha256.Sum256(body)
	tag := `"` + base64.RawURLEncoding.EncodeToString(digest[:15]) + `"`
	w.Header().Set("ETag", "W/"+tag) // Weak, as it stands for every content coding.
	if held := strings.Join(r.Header.Values("If-None-Match"), ","); held != "*" && !strings.Contains(held, tag) {
		return false
	}
	w.WriteHeader(http.StatusNotModified)
	return true
}

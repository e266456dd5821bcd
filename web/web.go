// Package web owns the reference client: the files in client/, and the handler that serves them.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/gzhttp"
)

//go:embed page.html client
var source embed.FS

// Site is what the client must be told of the site that serves it.
type Site struct {
	// MediaOrigins are where pictures and video may come from, besides the page's own origin.
	MediaOrigins []string
	// DemoLogin and DemoPassword, if set, are offered to every visitor.
	DemoLogin, DemoPassword string
}

// Mount serves the page at / and its files under /client/.
func Mount(mux *http.ServeMux, site Site) error {
	files, err := readFiles()
	if err != nil {
		return err
	}
	version := versionOf(files)
	page, err := renderPage(site, version, files)
	if err != nil {
		return err
	}
	policy := site.policy()
	handle := func(pattern string, handler http.HandlerFunc) {
		mux.Handle(pattern, gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Referrer-Policy", "no-referrer")
			w.Header().Set("Cache-Control", "no-cache")
			handler(w, r)
		})))
	}
	handle("GET /{$}", func(w http.ResponseWriter, r *http.Request) { serve(w, r, "page.html", page) })
	handle("GET /client/operations.json", func(w http.ResponseWriter, r *http.Request) { serve(w, r, manifestName, files[manifestName]) })
	handle("GET /client/worker.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Service-Worker-Allowed", "/")
		serve(w, r, workerName, files[workerName])
	})
	handle("GET /client/{version}/{name...}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if files[name] == nil {
			http.NotFound(w, r)
			return
		}
		// During an upgrade the page may have come from a gateway of another release.
		if r.PathValue("version") == version {
			w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		serve(w, r, name, files[name])
	})
	return nil
}

const (
	manifestName = "operations.json"
	workerName   = "worker.js"
)

// policy allows no inline script or style, and no text to be parsed as HTML.
func (s Site) policy() string {
	media := strings.Join(append([]string{"'self'", "blob:"}, s.MediaOrigins...), " ")
	return "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src " + media + "; media-src " + media +
		"; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types worker"
}

// readFiles returns what is in client/ by name, with the manifest of its operations.
func readFiles() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(source, "client", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(name, "client/")], err = source.ReadFile(name)
		}
		return err
	})
	if err == nil {
		files[manifestName], err = manifest(string(files["api/operations.graphql"]))
	}
	return files, err
}

func versionOf(files map[string][]byte) string {
	digest := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_, _ = fmt.Fprintln(digest, name, len(files[name]))
		digest.Write(files[name])
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}

// renderPage names every module, so that a browser fetches them at once and not import by import.
func renderPage(site Site, version string, files map[string][]byte) ([]byte, error) {
	page, err := template.ParseFS(source, "page.html")
	if err != nil {
		return nil, err
	}
	names := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name != workerName {
			names[path.Ext(name)] = append(names[path.Ext(name)], name)
		}
	}
	var out bytes.Buffer
	err = page.Execute(&out, struct {
		Site
		Version         string
		Styles, Modules []string
	}{site, version, names[".css"], names[".js"]})
	return out.Bytes(), err
}

func serve(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	if path.Ext(name) == ".js" {
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8") // Whatever the system's table of types says.
	}
	w.Header().Set("ETag", fmt.Sprintf(`W/"%.8x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

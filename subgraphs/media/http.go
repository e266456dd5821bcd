package media

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// Handler serves POST /media and GET /media/{id}/{rendition}. An upload belongs to the viewer in
// the request's context. A download depends only on its URL.
func (s *Service) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /media", s.route(s.serveUpload))
	mux.Handle("GET /media/{id}/{rendition}", s.route(s.serveRendition))
	return mux
}

func (s *Service) route(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if err := serve(w, r); err != nil {
			fault.Respond(w, r, s.deps.Log, err)
		}
	}
}

func (s *Service) serveUpload(w http.ResponseWriter, r *http.Request) error {
	if err := checkSize(r.ContentLength); err != nil {
		return err
	}
	m, err := s.Upload(r.Context(), auth.From(r.Context()), r.Body)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(map[string]id.ID{"id": m.ID})
	return nil
}

func (s *Service) serveRendition(w http.ResponseWriter, r *http.Request) error {
	mediaID := id.ID(r.PathValue("id"))
	viewer, left := s.signedViewer(mediaID, r.URL.Query())
	m, err := s.one(r.Context(), auth.Viewer{UserID: viewer}, mediaID)
	if err != nil {
		return err
	}
	if m == nil {
		return noSuchFile()
	}
	i := slices.IndexFunc(m.Files, func(f File) bool { return f.Name == r.PathValue("rendition") })
	if i < 0 {
		return noSuchFile()
	}
	file := m.Files[i]
	content, err := s.deps.Blobs.Open(r.Context(), renditionKey(mediaID, file))
	if errors.Is(err, blob.ErrNotFound) {
		return noSuchFile() // It was removed a moment ago.
	} else if err != nil {
		return err
	}
	defer content.Close()

	caches, lifetime := "public", s.deps.CacheLifetime
	if viewer != "" {
		caches, lifetime = "private", left
	}
	w.Header().Set("Cache-Control", fmt.Sprintf("%s, max-age=%d", caches, lifetime/time.Second))
	w.Header().Set("Content-Type", file.MimeType())
	w.Header().Set("ETag", fmt.Sprintf(`"%s-%d"`, file.Name, file.ByteSize))
	http.ServeContent(w, r, "", time.Time{}, content)
	return nil
}

func noSuchFile() error {
	return fault.New(fault.NotFound, "there is no such file, or its URL has expired")
}

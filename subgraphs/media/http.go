package media

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/blob"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/subgraphs/media/internal/filetype"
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
	key, err := idempotency.FromHeader("POST /media", r)
	if err := cmp.Or(err, checkSize(r.ContentLength, filetype.Video)); err != nil {
		return err
	}
	mediaID, err := s.uploadOnce(r.Context(), auth.From(r.Context()), key, r.Body, r.ContentLength)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	_ = json.NewEncoder(w).Encode(map[string]id.ID{"id": mediaID})
	return nil
}

func (s *Service) serveRendition(w http.ResponseWriter, r *http.Request) error {
	mediaID := id.ID(r.PathValue("id"))
	m, caching, err := s.linked(r.Context(), mediaID, r.URL.Query())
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
	query := strings.TrimSuffix("?"+r.URL.Query().Encode(), "?")
	stored, err := s.open(r.Context(), mediaID, file)
	switch {
	case errors.Is(err, blob.ErrNotFound):
		return noSuchFile() // It was removed a moment ago.
	case errors.Is(err, errNotMade): // As when its original has gone to cold storage.
		w.Header().Set("Cache-Control", "no-store")
		http.Redirect(w, r, m.standIn(file).Name+query, http.StatusTemporaryRedirect) //nolint:gosec // The path is a stored name.
		return nil
	case err != nil:
		return err
	}
	defer stored.Close()
	var content io.ReadSeeker = stored
	if file.Format == device.HLS && !strings.HasPrefix(caching, "public") {
		if content, err = signedPlaylist(stored, query); err != nil {
			return err
		}
	}
	// The length is measured, as two processes with different encoders may each have made the file.
	size, err := content.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	w.Header().Set("Cache-Control", caching)
	w.Header().Set("Content-Type", file.MimeType())
	w.Header().Set("ETag", fmt.Sprintf(`"%s-%d"`, file.Name, size))
	http.ServeContent(w, r, "", time.Time{}, content)
	return nil
}

// linked returns the media that a URL gives access to, or nil, and its Cache-Control.
func (s *Service) linked(ctx context.Context, media id.ID, query url.Values) (*Media, string, error) {
	if reviewer, _ := s.holder(asReviewer, media, query); reviewer != "" && s.deps.Staff != nil {
		m, err := s.underReview(ctx, reviewer, media)
		return m, "no-store", err
	}
	viewer, left := s.holder(asViewer, media, query)
	if absent, err := s.deps.Absentees.Among(ctx, viewer); err != nil || absent[viewer] {
		return nil, "", err // Its URLs end with an account's tokens.
	}
	caches, lifetime := "public", s.deps.CacheLifetime
	if viewer != "" {
		caches, lifetime = "private", left
	}
	m, err := s.one(ctx, auth.Viewer{UserID: viewer}, media)
	return m, fmt.Sprintf("%s, max-age=%d", caches, lifetime/time.Second), err
}

func noSuchFile() error {
	return fault.New(fault.NotFound, "there is no such file, or its URL has expired")
}

package resumable

import (
	"context"
	"io"
	"net/http"
	"strconv"

	tusd "github.com/tus/tusd/v2/pkg/handler"
	"golang.org/x/exp/slog"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/subgraphs/media"
)

// Handler serves tus 1.0 under Path, for the viewer in each request's context.
func (s *Service) Handler() (http.Handler, error) {
	composer := tusd.NewStoreComposer()
	composer.UseCore(dataStore{})
	composer.UseTerminater(dataStore{})
	protocol, err := tusd.NewHandler(tusd.Config{
		StoreComposer: composer, BasePath: s.deps.BaseURL + Path, DisableDownload: true, Cors: &tusd.CorsConfig{Disable: true},
		Logger: slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{Level: slog.LevelError})),
	})
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x := &exchange{ResponseWriter: w, service: s, request: r, viewer: auth.From(r.Context())}
		if err := x.viewer.Require(); err != nil {
			fault.Respond(w, r, s.deps.Log, err)
			return
		}
		http.StripPrefix("/uploads", protocol).ServeHTTP(x, r.WithContext(context.WithValue(r.Context(), exchangeKey{}, x)))
		if x.unnamed && !x.succeeded {
			// Its sender has not learnt its URL, so it would only count against them.
			_ = s.remove(context.WithoutCancel(r.Context()), x.upload.ID)
		}
	}), nil
}

type exchangeKey struct{}

// exchange is one request, and the upload that it is about. As a ResponseWriter it adds what tusd
// lacks to the answer, and keeps tusd from replacing the server's deadlines.
type exchange struct {
	http.ResponseWriter
	service *Service
	request *http.Request
	viewer  auth.Viewer

	upload    Upload
	unnamed   bool // The request has made the upload, with no key that would find it again.
	repeated  bool // The request's key had made it before.
	succeeded bool
	failure   error // Answered in place of tusd's account of it.
}

func (x *exchange) WriteHeader(status int) {
	header := x.Header()
	if x.failure != nil {
		header.Del("Content-Length")
		fault.Respond(x.ResponseWriter, x.request, x.service.deps.Log, x.failure)
		return
	}
	x.succeeded = status < http.StatusBadRequest
	switch {
	case header.Get("Tus-Extension") != "":
		header.Set("Tus-Extension", header.Get("Tus-Extension")+",expiration")
		header.Set("Tus-Max-Size", strconv.Itoa(media.MaxUploadBytes))
	case x.succeeded && x.upload.ID != "":
		header.Set("Upload-Expires", x.upload.ExpiresAt.UTC().Format(http.TimeFormat))
	}
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(body []byte) (int, error) {
	if x.failure != nil {
		return len(body), nil //nolint:nilerr // WriteHeader has already written the failure.
	}
	return x.ResponseWriter.Write(body)
}

// note keeps a failure for the answer, and returns it.
func (x *exchange) note(err error) error {
	if x.failure == nil {
		x.failure = err
	}
	return err
}

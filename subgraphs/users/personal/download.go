package personal

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"tidings/internal/archive"
	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
)

const (
	maxDownloads = 4
	// stallTimeout is how long a client may take no bytes. A slow one may take as long as it needs.
	stallTimeout = 2 * time.Minute
)

// ServeHTTP streams the archive that a Link leads to. It depends only on the URL.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Past the cache, since one account's whole history would crowd out what is being read.
	ctx, token, began := cache.Bypass(r.Context()), r.URL.Query().Get("token"), s.deps.Now()
	viewer, user, err := s.holder(ctx, token, began)
	if err == nil && !s.downloads.begin(user.ID) {
		w.Header().Set("Retry-After", "30")
		err = fault.New(fault.RateLimited, "this archive, or too many others, are being downloaded: try again in a moment")
	}
	if err != nil {
		fault.Respond(w, r, s.deps.Log, err)
		return
	}
	defer s.downloads.end(user.ID)

	w.Header().Set("Content-Type", "application/zip")
	w.Header().Set("Content-Disposition", `attachment; filename="tidings-`+began.UTC().Format(time.DateOnly)+`.zip"`)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Accel-Buffering", "no") // Or nginx would spool it to disk.
	if r.Method == http.MethodHead {
		return
	}
	zip := archive.NewWriter(stalling{w}, began, s.directory(viewer))
	if err = s.write(ctx, viewer, user, began, zip); err == nil {
		// An account that was closed meanwhile has had its lists emptied.
		_, _, err = s.holder(ctx, token, began)
	}
	if err == nil {
		err = zip.Close()
	}
	if err != nil {
		if ctx.Err() == nil {
			s.deps.Log.WarnContext(ctx, "an export was broken off", "error", err)
		}
		panic(http.ErrAbortHandler) // The response gets no proper end, and the archive no directory.
	}
}

// downloads is the accounts whose archives this process is writing.
type downloads struct {
	mu       sync.Mutex
	accounts []id.ID
}

func (d *downloads) begin(account id.ID) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	free := len(d.accounts) < maxDownloads && !slices.Contains(d.accounts, account)
	if free {
		d.accounts = append(d.accounts, account)
	}
	return free
}

func (d *downloads) end(account id.ID) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.accounts = slices.DeleteFunc(d.accounts, func(a id.ID) bool { return a == account })
}

// stalling drops a client that has stopped reading, and so frees its place.
type stalling struct{ to http.ResponseWriter }

func (s stalling) Write(p []byte) (int, error) {
	control := http.NewResponseController(s.to)
	_ = control.SetWriteDeadline(time.Now().Add(stallTimeout))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	return s.to.Write(p)
}

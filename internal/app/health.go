package app

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const checkTimeout = 2 * time.Second

func healthy(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// readiness serves /readyz. It names the dependencies that do not answer, and logs why. A load
// balancer can pass ?exclude= for those without which the process is still worth calling.
type readiness struct {
	checks map[string]func(context.Context) error
	log    *slog.Logger
}

func (h readiness) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), checkTimeout)
	defer cancel()
	var mu sync.Mutex
	var checks sync.WaitGroup
	down := []string{}
	excluded := strings.Split(strings.Join(r.URL.Query()["exclude"], ","), ",")
	for name, check := range h.checks {
		if slices.Contains(excluded, name) {
			continue
		}
		checks.Go(func() {
			if err := check(ctx); err != nil {
				h.log.WarnContext(ctx, "a dependency is down", "name", name, "error", err)
				mu.Lock()
				defer mu.Unlock()
				down = append(down, name)
			}
		})
	}
	checks.Wait()
	slices.Sort(down)
	reportReadiness(w, down)
}

// failingReadiness answers /readyz in next's place once serving has ended. Nothing excludes that.
func failingReadiness(serving context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/readyz" && serving.Err() != nil {
			reportReadiness(w, []string{"draining"})
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func reportReadiness(w http.ResponseWriter, down []string) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if len(down) > 0 {
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_ = json.NewEncoder(w).Encode(struct {
		Ready bool     `json:"ready"`
		Down  []string `json:"down"`
	}{len(down) == 0, down})
}

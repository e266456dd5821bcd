package app

import (
	"net/http"
	"net/url"

	"tidings/internal/demo"
	"tidings/internal/secrets"
	"tidings/web"
)

// mountClient serves the reference client at /.
func (a *App) mountClient(mux *http.ServeMux) error {
	var site web.Site
	// Media is under the public URL even for a page that was reached by another name.
	for _, base := range []string{a.config.PublicURL, a.config.Media.BaseURL} {
		if u, err := url.Parse(base); err == nil && u.Host != "" {
			site.MediaOrigins = append(site.MediaOrigins, u.Scheme+"://"+u.Host)
		}
	}
	if a.config.Demo {
		site.DemoLogin, site.DemoPassword = demo.Login, demo.Password(a.secrets.Key(secrets.DemoPassword))
	}
	return web.Mount(mux, site)
}

// measurable lets a page on another origin count the bytes that it fetches.
func measurable(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Timing-Allow-Origin", "*")
		next.ServeHTTP(w, r)
	})
}

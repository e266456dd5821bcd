package app

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/device"
	"tidings/internal/fault"
	"tidings/internal/ratelimit"
)

// Route serves the gateway alone, over any supergraph and with no stores, until ctx ends. Subgraphs
// get the caller's Authorization header, origin and device, and judge those themselves. ready is told when
// the supergraph has loaded.
func Route(ctx context.Context, cfg config.Router, options Options, listener net.Listener, url string, ready io.Writer) error {
	if err := cfg.Check(); err != nil {
		return err
	}
	if err := options.monitor(cfg.Monitoring, config.Gateway); err != nil {
		return err
	}
	defer options.telemetry.Close()
	stopAdmin, err := options.serveAdmin(cfg.Monitoring.AdminListen, ready)
	if err != nil {
		return err
	}
	defer stopAdmin()
	base := gateway.Config{Subgraphs: map[string]gateway.Subgraph{}, Forward: forward, Admit: admitAnyone(cfg), Logger: options.Log}
	base.Frugal = func(ctx context.Context) bool { return device.From(ctx).Frugal() }
	for name, url := range cfg.Subgraphs {
		base.Subgraphs[name] = gateway.Remote(url, forward)
	}
	if cfg.RateLimit > 0 {
		addresses := ratelimit.New(cfg.RateLimit, options.Now)
		base.Permit = func(ctx context.Context) error {
			if wait := addresses.Take(ratelimit.Range(auth.OriginFrom(ctx).Address)); wait > 0 {
				return &gateway.Refusal{Status: http.StatusTooManyRequests, Code: string(fault.RateLimited), Message: "too many requests: wait a moment", RetryAfter: wait}
			}
			return nil
		}
	}
	gw, drain, err := openGateway(cfg.Supergraph, cfg.Routing, options.observeGateway(base))
	if err != nil {
		return err
	}
	options.watchGateway(gw)
	mux := http.NewServeMux()
	mux.Handle("/graphql", gw)
	mux.HandleFunc("GET /healthz", healthy)
	mux.Handle("GET /readyz", readiness{log: options.Log})
	mountGraphiQL(mux)
	mux.Handle("GET /{$}", http.RedirectHandler("/graphiql", http.StatusFound))
	_, _ = fmt.Fprintln(ready, "Tidings is serving at", url)
	return serveHTTP(ctx, listener, withCORS(cfg.CORSOrigins, options.observeRequests(mux, true, cfg.TrustedProxies)), drain, options.Log)
}

func admitAnyone(cfg config.Router) func(context.Context, gateway.Caller) (context.Context, error) {
	return func(ctx context.Context, caller gateway.Caller) (context.Context, error) {
		declared, err := device.FromInit(caller.Init)
		if err != nil {
			declared = device.Device{} // Another product's clients may mean something else by it.
		}
		address, _ := ratelimit.Client(caller.RemoteAddr, caller.Header, cfg.TrustedProxies)
		return auth.WithOrigin(withCaller(ctx, caller, declared), auth.Origin{Address: address, Agent: caller.Header.Get("User-Agent")}), nil
	}
}

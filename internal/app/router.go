package app

import (
	"context"
	"log/slog"
	"net"
	"net/http"

	"tidings/gateway"
	"tidings/internal/config"
	"tidings/internal/device"
)

// Router is the gateway alone, over any supergraph and with no stores. Subgraphs get the caller's
// Authorization header and device, and judge those themselves.
type Router struct {
	gateway *gateway.Gateway
	log     *slog.Logger
}

// NewRouter returns a Router. urls replaces the supergraph's own for the subgraphs that it names.
func NewRouter(supergraph string, urls map[string]string, log *slog.Logger) (*Router, error) {
	subgraphs := map[string]gateway.Subgraph{}
	for name, url := range urls {
		if err := config.CheckURL("subgraph", url); err != nil {
			return nil, err
		}
		subgraphs[name] = gateway.Remote(url, forward)
	}
	gw, err := gateway.New(gateway.Config{
		Supergraph: supergraph, Subgraphs: subgraphs, Forward: forward, Logger: log,
		Admit: func(ctx context.Context, caller gateway.Caller) (context.Context, error) {
			declared, err := device.FromInit(caller.Init)
			if err != nil {
				declared = device.Device{} // Another product's clients may mean something else by it.
			}
			return withCaller(ctx, caller, declared), nil
		},
	})
	return &Router{gateway: gw, log: log}, err
}

// Serve serves until ctx ends.
func (r *Router) Serve(ctx context.Context, listener net.Listener) error {
	mux := http.NewServeMux()
	mux.Handle("/graphql", r.gateway)
	mux.HandleFunc("GET /healthz", healthy)
	mux.Handle("GET /readyz", readiness{log: r.log})
	mountGraphiQL(mux)
	return serveHTTP(ctx, listener, mux, r.gateway.Close, r.log)
}

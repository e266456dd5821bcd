package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/99designs/gqlgen/graphql/playground"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/config"
	"tidings/internal/device"
	"tidings/internal/subgraph"
)

// maxSubgraphBody is above the public limit, since a gateway's request can outgrow the client's.
const maxSubgraphBody = 16 << 20

// routes returns what this process's roles serve, and a function that ends their open streams.
// It opens a gateway's MQTT ports, and tells out of them.
func (a *App) routes(ctx context.Context, out io.Writer) (mux *http.ServeMux, drain func(), err error) {
	mux = http.NewServeMux()
	mux.HandleFunc("GET /healthz", healthy)
	mux.Handle("GET /readyz", readiness{a.stores.checks, a.Log})

	local := map[string]*subgraph.Server{}
	for name, schema := range a.services.schemas() {
		if a.config.Has(config.Role(name)) {
			local[name] = subgraph.New(schema, a.Log)
			local[name].CountReady(a.stores.cache.OnRead)
		}
	}
	if a.config.Has(config.Gateway) {
		gw, drain, err := a.mountGateway(mux, local)
		if err == nil {
			drain, err = a.serveMQTT(ctx, gw, out, drain)
		}
		return mux, drain, err
	}
	// Subgraphs have endpoints of their own only in a process that the public does not reach.
	for name, server := range local {
		handler := a.admitted(a.caughtUp(http.MaxBytesHandler(server, maxSubgraphBody)))
		mux.Handle("/subgraphs/"+name, handler)
		if len(local) == 1 {
			mux.Handle("/graphql", handler)
		}
	}
	return mux, func() {}, nil
}

func (a *App) mountGateway(mux *http.ServeMux, local map[string]*subgraph.Server) (gw *gateway.Gateway, drain func(), err error) {
	subgraphs := map[string]gateway.Subgraph{}
	for name, server := range local {
		subgraphs[name] = server
	}
	for name, url := range a.config.Subgraphs {
		if local[name] != nil {
			return nil, nil, fmt.Errorf("--subgraph gives a URL for %s, which is among this process's --roles", name)
		}
		remote := gateway.Remote(url, forward)
		subgraphs[name], a.stores.checks[name+"-subgraph"] = remote, func(ctx context.Context) error {
			_, err := remote.Execute(ctx, gateway.Request{Query: "{ __typename }"})
			return err
		}
	}
	limits, charge := a.limits, a.charge
	if len(local) > 0 {
		charge = a.chargeAndCatchUp
	}
	gw, drain, err = openGateway(a.config.Supergraph, a.config.Routing, a.observeGateway(gateway.Config{
		Subgraphs: subgraphs, Logger: a.Log, Sessions: a.mqttSessions(),
		Admit: a.admitToGateway, Hold: limits.hold, Sustain: a.sustain, Frugal: a.frugal, Permit: limits.permit, Forward: forward,
		Approved: a.approved, ApprovedOnly: approvedOnly, Charge: charge, Shareable: shareable,
	}))
	if err != nil {
		return nil, nil, err
	}
	a.watchGateway(gw)
	mux.Handle("GET /mqtt", gw.MQTT())
	mux.HandleFunc("/graphql", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Accept-CH", device.AcceptCH)
		gw.ServeHTTP(w, r)
	})
	files := a.services.media.Handler()
	mux.Handle("POST /media", a.admitted(limits.guard(a.needing(auth.UploadNeed(), files))))
	mux.Handle("GET /media/", measurable(files))
	a.mountOAuth(mux, limits)
	a.mountPersonal(mux, limits)
	mountGraphiQL(mux)
	if err := errors.Join(a.mountUploads(mux, limits), a.mountClient(mux)); err != nil {
		drain()
		return nil, nil, err
	}
	return gw, drain, nil
}

func mountGraphiQL(mux *http.ServeMux) {
	mux.Handle("GET /graphiql", playground.Handler("Tidings", "/graphql"))
}

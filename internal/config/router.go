package config

import (
	"cmp"
	"net/netip"
	"os"

	"github.com/alecthomas/kong"
)

// Router is every setting of a gateway that runs alone.
type Router struct {
	Supergraph     string            `required:"" type:"existingfile" placeholder:"FILE" help:"The composed supergraph. It is loaded again when it changes."`
	Listen         string            `default:"127.0.0.1:7480" placeholder:"ADDR" help:"Address to serve on (default: ${default})."`
	Subgraphs      map[string]string `name:"subgraph" mapsep:"," placeholder:"NAME=URL" help:"Where to find a subgraph, instead of the supergraph's URL for it."`
	RateLimit      int               `placeholder:"N" help:"Operations a minute for each address (default: no limit)."`
	TrustedProxies []netip.Prefix    `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For gives a caller's address."`
	Logs           `embed:""`
	Monitoring     Monitoring `embed:""`
	TLS            ServerTLS  `embed:""`
	Routing        `embed:""`
}

// BeforeResolve is kong's hook.
func (r *Router) BeforeResolve(ctx *kong.Context) error {
	return CheckVariables(ctx.Model, os.Environ())
}

// Check refuses settings that cannot work, naming the flag.
func (r Router) Check() error {
	err := cmp.Or(r.Routing.Check(), r.Monitoring.check(), atLeast("rate-limit", r.RateLimit, 0))
	for _, address := range r.Subgraphs {
		err = cmp.Or(err, CheckURL("subgraph", address))
	}
	return err
}

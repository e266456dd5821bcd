package config

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// Routing is the settings of a gateway, whether it runs alone or in a site.
type Routing struct {
	CORSOrigins      []Origin                 `name:"cors-origins" placeholder:"ORIGIN" help:"Origins whose pages may call the API, such as https://app.example.org, https://*.example.org or *."`
	CacheLifetime    time.Duration            `name:"graphql-cache-lifetime" default:"1m" help:"The longest that HTTP caches may keep a GraphQL response."`
	MaxCost          int                      `default:"100000" help:"The most that one operation may cost."`
	OverloadBacklog  int                      `default:"256" placeholder:"N" help:"How many requests must stand waiting, for a processor or for one subgraph, before the excess is refused with 503. 0 refuses none (default: ${default})."`
	SubgraphTimeout  time.Duration            `default:"30s" help:"How long a subgraph may take over one fetch."`
	SubgraphTimeouts map[string]time.Duration `mapsep:"," placeholder:"NAME=DURATION" help:"The same for particular subgraphs."`
}

// Check refuses settings that cannot work, naming the flag.
func (r Routing) Check() error {
	err := cmp.Or(
		atLeast("graphql-cache-lifetime", r.CacheLifetime, 0),
		atLeast("max-cost", r.MaxCost, 1),
		atLeast("overload-backlog", r.OverloadBacklog, 0),
		atLeast("subgraph-timeout", r.SubgraphTimeout, time.Millisecond),
	)
	for _, timeout := range r.SubgraphTimeouts {
		err = cmp.Or(err, atLeast("subgraph-timeouts", timeout, time.Millisecond))
	}
	return err
}

// Origin is a web origin as a browser would send it, or a pattern with one *.
type Origin string

// UnmarshalText takes an origin as people copy it from an address bar.
func (o *Origin) UnmarshalText(text []byte) error {
	origin := strings.ToLower(strings.TrimRight(strings.TrimSpace(string(text)), "/"))
	if origin != "*" {
		u, err := url.Parse(origin)
		if err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host {
			return fmt.Errorf("%q must be a scheme and a host with no path, such as https://app.example.org", text)
		}
		origin = strings.TrimSuffix(origin, map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
	}
	*o = Origin(origin)
	return nil
}

// Package config owns the settings. Each is at once a flag, a TIDINGS_* variable and a key of the
// TOML file, in that order of precedence: --feed-push-limit, TIDINGS_FEED_PUSH_LIMIT, and push_limit
// under [feed].
package config

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// Role is a part of the work that a process can take on.
type Role string

// The roles that are not subgraphs.
const (
	Gateway Role = "gateway"
	Worker  Role = "worker"
)

// Access is what anonymous callers may do.
type Access string

// The levels of Access.
const (
	Open      Access = "open"
	Persisted Access = "persisted"
	Closed    Access = "closed"
)

// Config is every setting of a process that uses the stores.
type Config struct {
	File              string            `name:"config" placeholder:"FILE" help:"TOML file of settings."`
	Data              string            `default:"tidings-data" placeholder:"DIR" help:"Folder of the embedded stores and the secrets."`
	SecretsFile       string            `placeholder:"FILE" help:"File of secrets, the same for every process of a site (default: secrets.json in the data folder, made on first use)."`
	SecretsPassphrase string            `placeholder:"P" help:"Passphrase under which the secrets file is encrypted with age. Prefer the variable, since others can see flags." group:"Serving"`
	Listen            string            `default:"127.0.0.1:7480" placeholder:"ADDR" help:"Address to serve on (default: ${default})." group:"Serving"`
	PublicURL         string            `placeholder:"URL" help:"URL at which clients reach this site (default: the listen address)." group:"Serving"`
	Roles             []Role            `default:"all" enum:"all,gateway,users,social,media,feed,search,notifications,worker" placeholder:"ROLE" help:"What this process does, of: ${enum}." group:"Serving"`
	Subgraphs         map[string]string `name:"subgraph" mapsep:"," placeholder:"NAME=URL" help:"Where the gateway finds a subgraph that is not in this process." group:"Serving"`
	Supergraph        string            `placeholder:"FILE" help:"A supergraph with subgraphs of your own, instead of the built-in one. It is loaded again when it changes." group:"Serving"`
	TrustedProxies    []netip.Prefix    `placeholder:"CIDR" help:"Proxies whose X-Forwarded-For gives a caller's address." group:"Serving"`
	Anonymous         Access            `default:"open" enum:"open,persisted,closed" help:"What callers with no token may run, beside signing in: open (all that is public), persisted (first-party operations, by id) or closed (nothing)." group:"Serving"`
	Demo              bool              `help:"Add a demo community, and print a login for it." group:"Serving"`
	DemoInterval      time.Duration     `default:"12s" help:"Time between the posts that demo accounts keep making, or 0 for none." group:"Serving"`
	NoRateLimits      bool              `name:"no-rate-limits" help:"Switch rate limits off, and the throttling of failed logins. Partners' quotas stay." group:"Serving"`

	Logs       `embed:"" group:"Monitoring"`
	Monitoring Monitoring `embed:"" group:"Monitoring"`
	Analytics  Analytics  `embed:"" prefix:"analytics-" group:"Monitoring"`

	TLS     ServerTLS `embed:"" group:"Serving"`
	Routing Routing   `embed:"" group:"Gateway"`
	MQTT    MQTT      `embed:"" prefix:"mqtt-" group:"Gateway"`

	Site     string   `default:"tidings" help:"Name that keeps this site's data apart from others' on shared servers." group:"Stores"`
	Stores   Stores   `embed:"" prefix:"stores-" group:"Stores"`
	Mongo    Mongo    `embed:"" prefix:"mongo-" group:"Servers"`
	Neo4j    Neo4j    `embed:"" prefix:"neo4j-" group:"Servers"`
	Redis    Redis    `embed:"" prefix:"redis-" group:"Servers"`
	S3       S3       `embed:"" prefix:"s3-" group:"Servers"`
	ActiveMQ ActiveMQ `embed:"" prefix:"activemq-" group:"Servers"`
	SMTP     SMTP     `embed:"" prefix:"smtp-" group:"Servers"`
	Solr     Solr     `embed:"" prefix:"solr-" group:"Servers"`

	Moderation Moderation `embed:"" group:"Accounts"`
	OAuth      OAuth      `embed:"" group:"Accounts"`

	Push    Push  `embed:"" prefix:"push-" group:"Push and webhooks"`
	Webhook Calls `embed:"" prefix:"webhook-" group:"Push and webhooks"`

	CacheMB   int       `name:"cache-mb" default:"128" help:"About how many megabytes of profiles, posts, relations and counts this process keeps." group:"Tuning"`
	RateLimit RateLimit `embed:"" prefix:"rate-limit-" group:"Tuning"`
	Auth      Auth      `embed:"" prefix:"auth-" group:"Tuning"`
	Feed      Feed      `embed:"" prefix:"feed-" group:"Tuning"`
	Search    Search    `embed:"" prefix:"search-" group:"Tuning"`
	Media     Media     `embed:"" prefix:"media-" group:"Tuning"`
}

// RateLimit is how much one caller may ask of each gateway.
type RateLimit struct {
	Anonymous int `default:"120" help:"Operations a minute for each address that is not signed in, and as many posts to the login pages and requests for a partner's token."`
	Account   int `default:"1200" help:"Operations and uploads a minute for each account or partner, and as many calls from each address to the OAuth endpoints on users' behalf."`
	Streams   int `default:"100" help:"Sockets and event streams open at once for each account or partner, or each address that is not signed in."`
}

// Auth is the settings of signing in.
type Auth struct {
	TokenLifetime time.Duration `default:"15m" help:"How long an access token works."`
}

// Feed is the settings of home feeds.
type Feed struct {
	PushLimit      int           `default:"10000" help:"Followers past which an author's posts are pulled by readers instead of pushed to them."`
	PushChunk      int           `default:"500" help:"Followers that one step of fan-out reaches."`
	TimelineLength int           `default:"400" help:"Entries in a cached timeline."`
	TimelineIdle   time.Duration `default:"48h" help:"How long an unread timeline stays cached."`
	ReplayAge      time.Duration `default:"24h" help:"Age of the oldest change that a stream replays."`
	ReplayEvents   int           `default:"1000" help:"Most changes that a stream replays before it sends GAP instead."`
}

// Search is the settings of search and trends.
type Search struct {
	TrendWindow time.Duration `default:"24h" help:"How far back trends look."`
}

// Media is the settings of converting and serving media.
type Media struct {
	CacheLifetime time.Duration `default:"1h" help:"How long HTTP caches may keep public media."`
	BaseURL       string        `placeholder:"URL" help:"What the URLs of public media start with, such as a CDN that fetches from this site (default: the public URL)."`
	FFmpeg        string        `name:"ffmpeg" placeholder:"PATH" help:"The ffmpeg program, or none (default: the one in .tools/ffmpeg beside bin/, or else on the PATH)."`
}

// Has reports whether the process takes on the role.
func (c Config) Has(role Role) bool {
	return slices.Contains(c.Roles, role) || slices.Contains(c.Roles, "all")
}

// Check refuses settings that cannot work, naming the flag.
func (c Config) Check() error {
	var urls error
	if c.PublicURL != "" {
		urls = CheckURL("public-url", c.PublicURL)
	}
	if c.Media.BaseURL != "" {
		urls = cmp.Or(urls, CheckURL("media-base-url", c.Media.BaseURL))
	}
	for _, address := range c.Subgraphs {
		urls = cmp.Or(urls, CheckURL("subgraph", address))
	}
	return cmp.Or(
		urls,
		c.checkStores(),
		c.Monitoring.check(),
		c.Analytics.check(),
		c.SMTP.check(),
		c.Push.check(),
		c.Webhook.check("webhook"),
		c.Moderation.check(),
		c.OAuth.check(),
		c.Routing.Check(),
		atLeast("roles", len(c.Roles), 1),
		atLeast("demo-interval", c.DemoInterval, 0),
		atLeast("rate-limit-anonymous", c.RateLimit.Anonymous, 1),
		atLeast("rate-limit-account", c.RateLimit.Account, 1),
		atLeast("rate-limit-streams", c.RateLimit.Streams, 1),
		atLeast("auth-token-lifetime", c.Auth.TokenLifetime, time.Second),
		atLeast("feed-push-limit", c.Feed.PushLimit, 0),
		atLeast("feed-push-chunk", c.Feed.PushChunk, 1),
		atLeast("feed-timeline-length", c.Feed.TimelineLength, 1),
		atLeast("feed-timeline-idle", c.Feed.TimelineIdle, time.Second),
		atLeast("feed-replay-age", c.Feed.ReplayAge, time.Second),
		atLeast("feed-replay-events", c.Feed.ReplayEvents, 1),
		atLeast("search-trend-window", c.Search.TrendWindow, time.Minute),
		atLeast("cache-mb", c.CacheMB, 1),
		atLeast("media-cache-lifetime", c.Media.CacheLifetime, 0),
	)
}

func atLeast[N int | time.Duration](flag string, value, least N) error {
	if value < least {
		return fmt.Errorf("--%s must be at least %v", flag, least)
	}
	return nil
}

// CheckURL refuses a value of the flag that is not an HTTP or HTTPS URL.
func CheckURL(flag, value string) error {
	if u, err := url.Parse(value); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("--%s: %q must be a URL that starts with http:// or https://", flag, value)
	}
	return nil
}

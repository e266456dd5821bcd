package config

// Redis is the connection to Redis.
type Redis struct {
	Addresses        []string `placeholder:"HOST:PORT" help:"One server, or nodes of a Redis Cluster, or Sentinels."`
	Cluster          bool     `help:"Treat even a single address as a Redis Cluster."`
	SentinelMaster   string   `placeholder:"NAME" help:"Treat the addresses as Sentinels, and ask them for this master."`
	SentinelPassword string   `help:"The Sentinels' own password, if they ask for one."`
	Login            `embed:""`
	TLS              TLS `embed:""`
}

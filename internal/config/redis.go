package config

// Redis is the connection to Redis.
type Redis struct {
	Addresses []string `placeholder:"HOST:PORT" help:"One server, or nodes of a Redis Cluster."`
	Login     `embed:""`
	TLS       TLS `embed:""`
}

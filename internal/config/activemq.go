package config

// ActiveMQ is the connection to ActiveMQ.
type ActiveMQ struct {
	Addresses []string `placeholder:"HOST:PORT" help:"STOMP addresses of the brokers, tried in turn."`
	Login     `embed:""`
	TLS       TLS `embed:""`
}

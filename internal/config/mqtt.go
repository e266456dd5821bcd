package config

// MQTT is the ports on which a gateway speaks MQTT, beside its WebSocket route.
type MQTT struct {
	Listen    string `placeholder:"ADDR" help:"Address on which to serve MQTT over plain TCP, such as 127.0.0.1:1883."`
	TLSListen string `name:"tls-listen" placeholder:"ADDR" help:"Address on which to serve MQTT over TLS, such as :8883."`
	CertFile  string `name:"tls-cert-file" placeholder:"FILE" help:"PEM certificate chain of that address, which holds its key unless that has a file of its own (default: --tls-cert-file)."`
	KeyFile   string `name:"tls-key-file" placeholder:"FILE" help:"PEM key of that certificate."`
}

package config

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// TLS is how a connection to a server is secured.
type TLS struct {
	Enabled  bool   `name:"tls" help:"Connect over TLS."`
	CAFile   string `name:"tls-ca-file" placeholder:"FILE" help:"PEM authorities to trust instead of the system's. Implies TLS."`
	CertFile string `name:"tls-cert-file" placeholder:"FILE" help:"PEM client certificate, with its key unless that has a file of its own. Implies TLS."`
	KeyFile  string `name:"tls-key-file" placeholder:"FILE" help:"PEM key of the client certificate."`
}

// Load returns the client's configuration, or nil if no setting asks for TLS.
func (t TLS) Load() (*tls.Config, error) {
	if t == (TLS{}) {
		return nil, nil
	}
	secure := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CAFile != "" {
		authorities, err := os.ReadFile(t.CAFile)
		if err != nil {
			return nil, err
		}
		if secure.RootCAs = x509.NewCertPool(); !secure.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no PEM certificate", t.CAFile)
		}
	}
	if t.CertFile != "" || t.KeyFile != "" {
		certificate, err := tls.LoadX509KeyPair(t.CertFile, cmp.Or(t.KeyFile, t.CertFile))
		if err != nil {
			return nil, fmt.Errorf("read the client certificate: %w", err)
		}
		secure.Certificates = []tls.Certificate{certificate}
	}
	return secure, nil
}

// Login is a user name and password for a server. Both are empty if it asks for none.
type Login struct {
	Username string `help:"User to sign in as."`
	Password string `help:"Its password. Prefer the variable or the file, since others can see flags."`
}

// ServerTLS is how a process secures the connections that it accepts. Unset, it serves plain HTTP.
type ServerTLS struct {
	CertFile string `name:"tls-cert-file" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain, which holds its key unless that has a file of its own."`
	KeyFile  string `name:"tls-key-file" placeholder:"FILE" help:"PEM key of that certificate."`
}

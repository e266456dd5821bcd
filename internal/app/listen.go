package app

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"

	"tidings/internal/config"
)

// Listen opens an address, and returns the URL at which this machine reaches it.
func Listen(address string, settings config.ServerTLS) (net.Listener, string, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", fmt.Errorf("%w (choose another address with --listen)", err)
	}
	host, _, _ := net.SplitHostPort(address)
	bound := listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	host = net.JoinHostPort(host, strconv.Itoa(bound.Port))
	if settings == (config.ServerTLS{}) {
		return listener, "http://" + host, nil
	}
	certificate, err := tls.LoadX509KeyPair(settings.CertFile, cmp.Or(settings.KeyFile, settings.CertFile))
	if err != nil {
		_ = listener.Close()
		return nil, "", fmt.Errorf("read --tls-cert-file and its key: %w", err)
	}
	return tls.NewListener(listener, &tls.Config{
		Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: []string{"h2", "http/1.1"},
	}), "https://" + host, nil
}

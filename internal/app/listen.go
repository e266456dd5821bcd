package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"time"

	"tidings/internal/config"
)

// Listen opens an address, and returns the URL at which this machine reaches it.
func Listen(address string, settings config.ServerTLS) (net.Listener, string, error) {
	listener, err := listenTCP(address)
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
	secure, err := serverTLS(settings, "h2", "http/1.1")
	if err != nil {
		_ = listener.Close()
		return nil, "", fmt.Errorf("read --tls-cert-file and its key: %w", err)
	}
	return tls.NewListener(listener, secure), "https://" + host, nil
}

// listenTCP probes rarely. Streams have keep-alives of their own, and the default would wake a phone's
// radio every 15 seconds.
func listenTCP(address string) (net.Listener, error) {
	return (&net.ListenConfig{KeepAlive: 2 * time.Minute}).Listen(context.Background(), "tcp", address)
}

func serverTLS(files config.ServerTLS, protocols ...string) (*tls.Config, error) {
	certificate, err := tls.LoadX509KeyPair(files.CertFile, cmp.Or(files.KeyFile, files.CertFile))
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12, NextProtos: protocols}, err
}

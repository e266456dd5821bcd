package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"

	"tidings/gateway"
	"tidings/internal/config"
	"tidings/subgraphs/users/resume"
)

func (a *App) mqttSessions() resume.Service {
	return resume.Service{Store: a.stores.resume, Now: a.Now}
}

// serveMQTT opens the MQTT ports that the settings name, and tells out of them. stop closes them,
// calls drain, which must end their connections, and waits for those.
func (a *App) serveMQTT(ctx context.Context, gw *gateway.Gateway, out io.Writer, drain func()) (stop func(), err error) {
	var listeners []net.Listener
	var serving sync.WaitGroup
	stop = func() {
		for _, listener := range listeners {
			_ = listener.Close()
		}
		drain()
		serving.Wait()
	}
	for _, port := range []struct {
		scheme, flag, address string
		open                  func(string) (net.Listener, error)
	}{
		{"mqtt", "mqtt-listen", a.config.MQTT.Listen, listenTCP},
		{"mqtts", "mqtt-tls-listen", a.config.MQTT.TLSListen, a.listenSecurely},
	} {
		if port.address == "" {
			continue
		}
		listener, err := port.open(port.address)
		if err != nil {
			stop()
			return nil, fmt.Errorf("--%s: %w", port.flag, err)
		}
		listeners = append(listeners, listener)
		serving.Go(func() { gw.MQTT().Serve(context.WithoutCancel(ctx), listener) })
		_, _ = fmt.Fprintf(out, "MQTT is at %s://%s\n", port.scheme, listener.Addr())
	}
	return stop, nil
}

func (a *App) listenSecurely(address string) (net.Listener, error) {
	files := cmp.Or(config.ServerTLS{CertFile: a.config.MQTT.CertFile, KeyFile: a.config.MQTT.KeyFile}, a.config.TLS)
	if files.CertFile == "" {
		return nil, errors.New("it needs --mqtt-tls-cert-file or --tls-cert-file")
	}
	secure, err := serverTLS(files)
	if err != nil {
		return nil, fmt.Errorf("read the certificate and its key: %w", err)
	}
	listener, err := listenTCP(address)
	if err != nil {
		return nil, err
	}
	return tls.NewListener(listener, secure), nil
}

package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"tidings/gateway"
	"tidings/internal/backend"
	"tidings/internal/config"
	"tidings/internal/events"
	"tidings/internal/telemetry"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
)

// monitor gives the options the telemetry that the settings ask for, if any.
func (o *Options) monitor(settings config.Monitoring, roles ...config.Role) (err error) {
	service := "tidings"
	if len(roles) == 1 && roles[0] != "all" {
		service += "-" + string(roles[0])
	}
	o.telemetry, err = telemetry.New(settings, service, o.Log, o.Now)
	return err
}

// observer returns the hook of the named store, which is nil if nobody is interested.
func (o Options) observer(store string) backend.Observer {
	var observer backend.Observer
	if o.telemetry != nil {
		observer = o.telemetry.Store(store)
	}
	if o.OnStoreCall == nil {
		return observer
	}
	return func(ctx context.Context, operation, subject string) backend.Ended {
		o.OnStoreCall(ctx)
		return observer.Start(ctx, operation, subject)
	}
}

// observe covers the stores that are not given a hook as they open.
func (s *stores) observe(cfg config.Config, t *telemetry.Telemetry) {
	if t != nil {
		s.blobs, s.cache.OnRead = t.Blobs(string(cfg.Stores.Blobs), s.blobs), t.Cache
	}
}

// observeGateway adds the hooks to a gateway's configuration.
func (o Options) observeGateway(base gateway.Config) gateway.Config {
	admit := base.Admit
	base.Admit = func(ctx context.Context, caller gateway.Caller) (context.Context, error) {
		return admit(telemetry.Identified(ctx), caller)
	}
	if t := o.telemetry; t != nil {
		base.Observer = gateway.Observer{Refused: t.Refused, Overloaded: t.Overloaded, Fetch: t.Fetch,
			Operation: func(ctx context.Context, usage gateway.Usage) (context.Context, func(string)) {
				return t.Operation(ctx, usage.Kind, usage.Name, usage.Fields)
			},
		}
	}
	return base
}

func (o Options) watchGateway(gw *gateway.Gateway) {
	if t := o.telemetry; t != nil {
		t.WatchConnections("websocket", func() int { return gw.Connections().WebSocket })
		t.WatchConnections("sse", func() int { return gw.Connections().SSE })
		t.WatchConnections("mqtt", func() int { return gw.Connections().MQTT })
	}
}

// observeRequests believes what proxies say of a request, or anyone if the public does not reach the process.
func (o Options) observeRequests(routes *http.ServeMux, public bool, proxies []netip.Prefix) http.Handler {
	return telemetry.Requests{Routes: routes, Log: o.Log, Telemetry: o.telemetry, Trusted: func(r *http.Request) bool {
		peer, _ := netip.ParseAddrPort(r.RemoteAddr)
		return !public || slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(peer.Addr().Unmap()) })
	}}
}

func deliveryChannels() []delivery.Channel { return append(push.Channels(), delivery.Webhook) }

func channelLabel(channel delivery.Channel) string { return strings.ToLower(string(channel)) }

// countDeliveries returns the hook for the results of pushes and webhooks, or nil.
func (a *App) countDeliveries() func(delivery.Channel, delivery.State) {
	t := a.telemetry
	if t == nil {
		return nil
	}
	results := map[delivery.State]string{
		delivery.Delivered: "delivered", delivery.Acknowledged: "acknowledged", delivery.Withdrawn: "withdrawn",
		delivery.Pending: "retried", delivery.Failed: "failed", delivery.Expired: "expired",
	}
	for _, channel := range deliveryChannels() {
		for _, result := range results {
			t.Deliveries(channelLabel(channel), result, 0) // So that the first is seen as a rise.
		}
	}
	return func(channel delivery.Channel, state delivery.State) {
		t.Deliveries(channelLabel(channel), results[state], 1)
	}
}

// watchStores has scrapes ask after the dependencies and, in a worker, after the work that waits.
func (a *App) watchStores() {
	t := a.telemetry
	if t == nil {
		return
	}
	for name, check := range a.stores.checks {
		t.WatchDependency(name, check)
	}
	if !a.config.Has(config.Worker) {
		return
	}
	for name, outbox := range a.stores.outboxes {
		t.WatchQueues("outbox", nil, func(ctx context.Context) ([]events.Load, error) {
			load, err := events.OutboxLoad(ctx, name, outbox)
			return []events.Load{load}, err
		})
	}
	var consumers, channels []string
	for _, consumer := range a.consumers {
		consumers = append(consumers, consumer.Name)
	}
	for _, channel := range deliveryChannels() {
		channels = append(channels, channelLabel(channel))
	}
	t.WatchQueues("consumer", consumers, a.stores.queue.Loads)
	t.WatchQueues("delivery", channels, func(ctx context.Context) (loads []events.Load, _ error) {
		backlogs, err := a.services.deliveries.Backlog(ctx)
		for _, b := range backlogs {
			loads = append(loads, events.Load{Name: channelLabel(b.Channel), Depth: b.Waiting, Oldest: b.Oldest})
		}
		return loads, err
	})
	t.WatchDeadLetters(a.stores.queue)
}

// serveAdmin opens the admin listener, if the settings name one, and tells out of it.
func (o Options) serveAdmin(address string, out io.Writer) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	listener, err := listenTCP(address)
	if err != nil {
		return nil, fmt.Errorf("--admin-listen: %w", err)
	}
	server := &http.Server{
		Handler: o.telemetry.Admin(), ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(o.Log.Handler(), slog.LevelWarn),
	}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // It rides out passing errors, and ends with Close.
	_, _ = fmt.Fprintf(out, "Metrics are at http://%s/metrics\n", listener.Addr())
	return func() {
		_ = server.Close()
		serving.Wait()
	}, nil
}

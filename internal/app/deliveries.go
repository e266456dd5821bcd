package app

import (
	"context"
	"fmt"
	"net/http"

	"tidings/internal/config"
	"tidings/internal/id"
	"tidings/internal/secrets"
	"tidings/subgraphs/notifications/delivery"
	"tidings/subgraphs/notifications/push"
	"tidings/subgraphs/notifications/push/apns"
	"tidings/subgraphs/notifications/push/fcm"
	"tidings/subgraphs/notifications/push/webpush"
	"tidings/subgraphs/notifications/webhooks"
	"tidings/subgraphs/users"
)

// linkDeliveries adds push and webhooks to the other services. It reads keys, and connects to nothing.
func (a *App) linkDeliveries(ctx context.Context, s *services) error {
	s.deliveries = delivery.New(delivery.Deps{
		Store: a.stores.deliveries, Vault: a.vault, Index: a.secrets.Key(secrets.LookUpIndex), Now: a.Now, Log: a.Log, OnResult: a.countDeliveries(),
	})
	deps := push.Deps{Deliveries: s.deliveries, Inbox: s.notifications, Site: pushSite{s}, TTL: a.config.Push.TTL, Now: a.Now}
	if err := a.openPushServices(context.WithoutCancel(ctx), &deps); err != nil {
		return err
	}
	s.push = push.New(deps)

	cfg := a.config.Webhook
	client, err := a.caller(cfg, cfg.AllowNetwork)
	if err != nil {
		return fmt.Errorf("--webhook-tls-ca-file: %w", err)
	}
	s.webhooks = webhooks.New(webhooks.Deps{Deliveries: s.deliveries, Site: webhookSite{s}, Client: client, Reach: cfg.AllowNetwork, TTL: cfg.TTL, Now: a.Now})
	return nil
}

func (a *App) openPushServices(ctx context.Context, deps *push.Deps) error {
	cfg := a.config.Push
	deps.Providers = map[delivery.Channel]push.Provider{}
	named, err := a.caller(cfg.Calls, delivery.Anywhere())
	if err != nil {
		return fmt.Errorf("--push-tls-ca-file: %w", err)
	}
	if cfg.APNsKeyFile != "" {
		settings := apns.Settings{URL: cfg.APNsURL, KeyFile: cfg.APNsKeyFile, KeyID: cfg.APNsKeyID, TeamID: cfg.APNsTeamID, Topic: cfg.APNsTopic}
		if deps.Providers[delivery.APNs], err = apns.New(settings, named); err != nil {
			return fmt.Errorf("--push-apns-key-file: %w", err)
		}
	}
	if cfg.FCMKeyFile != "" {
		if deps.Providers[delivery.FCM], err = fcm.New(ctx, cfg.FCMURL, cfg.FCMKeyFile, named); err != nil {
			return fmt.Errorf("--push-fcm-key-file: %w", err)
		}
	}
	if cfg.Contact == "" {
		return nil
	}
	guarded, err := a.caller(cfg.Calls, cfg.AllowNetwork)
	if err != nil {
		return err
	}
	browsers, err := webpush.New(a.secrets.Key(secrets.WebPush), cfg.Contact, cfg.AllowNetwork, guarded)
	if err == nil {
		deps.Providers[delivery.WebPush], deps.WebPushKey = browsers, browsers.PublicKey()
	}
	return err
}

// caller returns a client whose connections close with the stores.
func (a *App) caller(cfg config.Calls, reach delivery.Reach) (*http.Client, error) {
	secure, err := config.TLS{CAFile: cfg.CAFile}.Load()
	client := delivery.NewClient(reach, secure, cfg.Timeout)
	a.stores.closers = append(a.stores.closers, func() error {
		client.CloseIdleConnections()
		return nil
	})
	return client, err
}

func (s *services) senders() map[delivery.Channel]delivery.Sender {
	senders := map[delivery.Channel]delivery.Sender{delivery.Webhook: s.webhooks.Send}
	for _, channel := range push.Channels() {
		senders[channel] = s.push.Send
	}
	return senders
}

// pushedSessions removes a login session's registration for push along with it.
type pushedSessions struct {
	users.SessionStore
	endpoints delivery.Store
}

func (p pushedSessions) DeleteSession(ctx context.Context, session id.ID) error {
	err := p.SessionStore.DeleteSession(ctx, session)
	if err == nil {
		_ = p.endpoints.Release(ctx, session) // Nothing is sent to a session that has ended, and the sweep finds what is left.
	}
	return err
}

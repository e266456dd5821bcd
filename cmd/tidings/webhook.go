package main

import (
	"context"

	"tidings/internal/control"
)

type webhookCommands struct {
	Set        webhookSetCommand        `cmd:"" help:"Make or change a partner's webhook, and print it with its secret."`
	Show       webhookShowCommand       `cmd:"" help:"Print its URL and kinds."`
	Remove     webhookRemoveCommand     `cmd:"" help:"Remove it."`
	Deliveries webhookDeliveriesCommand `cmd:"" help:"List its latest 100 deliveries."`
	Replay     webhookReplayCommand     `cmd:"" help:"Queue its failed and expired deliveries again."`
}

func (n named) webhook(ctx context.Context, task control.Webhook) error {
	return n.do(ctx, control.Partner{Webhook: &task})
}

type webhookSetCommand struct {
	Named     named    `embed:""`
	URL       string   `name:"url" help:"A public HTTPS URL. A new webhook needs one."`
	Kinds     []string `name:"kind" placeholder:"KIND" help:"What to send, of post.created, post.updated and post.deleted (a new webhook's: all)."`
	Secret    string   `xor:"secret" placeholder:"whsec_…" help:"What to sign with (a new webhook's: a random one)."`
	NewSecret bool     `xor:"secret" help:"Replace the secret with a random one. The old one also signs for a day."`
}

func (c webhookSetCommand) Run(ctx context.Context) error {
	return c.Named.webhook(ctx, control.Webhook{Set: &control.WebhookChange{URL: c.URL, Secret: c.Secret, Kinds: c.Kinds, NewSecret: c.NewSecret}})
}

type webhookShowCommand struct {
	Named named `embed:""`
}

func (c webhookShowCommand) Run(ctx context.Context) error {
	return c.Named.webhook(ctx, control.Webhook{Show: true})
}

type webhookRemoveCommand struct {
	Named named `embed:""`
}

func (c webhookRemoveCommand) Run(ctx context.Context) error {
	return c.Named.webhook(ctx, control.Webhook{Remove: true})
}

type webhookDeliveriesCommand struct {
	Named named  `embed:""`
	State string `default:"" enum:",pending,delivered,withdrawn,failed,expired" help:"Only those that are pending, delivered, withdrawn, failed or expired."`
	JSON  bool   `help:"Print JSON."`
}

func (c webhookDeliveriesCommand) Run(ctx context.Context) error {
	return c.Named.webhook(ctx, control.Webhook{Deliveries: &control.Listing{JSON: c.JSON}, State: c.State})
}

type webhookReplayCommand struct {
	Named named `embed:""`
}

func (c webhookReplayCommand) Run(ctx context.Context) error {
	return c.Named.webhook(ctx, control.Webhook{Replay: true})
}

package main

import (
	"context"
	"errors"
	"os"
	"time"

	"tidings/internal/config"
	"tidings/internal/control"
)

type partnerCommands struct {
	Create   partnerCreateCommand   `cmd:"" help:"Add a partner or an app, and print its OAuth credentials. The secret is shown only now."`
	Publish  partnerPublishCommand  `cmd:"" help:"Approve the operations of an Apollo or Relay manifest: all of them, or none."`
	Withdraw partnerWithdrawCommand `cmd:"" help:"Take back the approval of operations."`
	List     partnerListCommand     `cmd:"" help:"List the partners, or one partner's operations."`
	Update   partnerUpdateCommand   `cmd:"" help:"Change a partner's scopes, quota, title or redirect URIs."`
	Rotate   partnerRotateCommand   `cmd:"" help:"Replace a partner's secret, and print the new credentials."`
	Revoke   partnerRevokeCommand   `cmd:"" help:"Shut a partner out for good."`
	Usage    partnerUsageCommand    `cmd:"" help:"Show requests, cost and refusals by day and operation."`
	Webhook  webhookCommands        `cmd:"" help:"Have a partner told of changes to public posts."`
}

// named is the start of a command on one partner.
type named struct {
	Name          string `arg:"" help:"The partner's name."`
	config.Config `embed:""`
}

func (n named) do(ctx context.Context, task control.Partner) error {
	task.Name = n.Name
	return do(ctx, n.Config, control.Task{Partner: &task})
}

type terms struct {
	Scopes       []string       `name:"scope" placeholder:"SCOPE" help:"Alone: read (a new partner's) or search. For users: openid, profile, email, offline_access, read, write, follow, notifications."`
	Points       *int           `name:"quota" placeholder:"POINTS" help:"The cost that it may spend in a window (a new partner's: 50000)."`
	Window       *time.Duration `placeholder:"DURATION" help:"The quota's window (a new partner's: 1m)."`
	Title        *string        `placeholder:"TEXT" help:"What users are shown as they sign in to it (default: its name)."`
	RedirectURIs []string       `name:"redirect-uri" sep:"none" placeholder:"URI" help:"Where users go back to once they have signed in. Repeat it to give all of them."`
}

type partnerCreateCommand struct {
	Named      named `embed:""`
	Terms      terms `embed:""`
	FirstParty bool  `help:"It is one of the site's own apps: anyone, signed in or not, may run its operations by id."`
	Public     bool  `help:"It runs on users' devices, so it gets no secret and acts only for users."`
}

func (c partnerCreateCommand) Run(ctx context.Context) error {
	return c.Named.do(ctx, control.Partner{Create: &control.Create{FirstParty: c.FirstParty, Public: c.Public, Terms: control.Terms(c.Terms)}})
}

type partnerUpdateCommand struct {
	Named named `embed:""`
	Terms terms `embed:""`
}

func (c partnerUpdateCommand) Run(ctx context.Context) error {
	if t := c.Terms; t.Scopes == nil && t.Points == nil && t.Window == nil && t.Title == nil && t.RedirectURIs == nil {
		return errors.New("say what to change, with --scope, --quota, --window, --title or --redirect-uri")
	}
	return c.Named.do(ctx, control.Partner{Update: new(control.Terms(c.Terms))})
}

type partnerPublishCommand struct {
	Named    named    `embed:""`
	Manifest *os.File `arg:"" help:"The manifest; - for standard input."`
	Replace  bool     `help:"Also withdraw every operation that is not in the manifest."`
}

func (c partnerPublishCommand) Run(ctx context.Context) error {
	manifest, err := readText(c.Manifest)
	if err != nil {
		return err
	}
	return c.Named.do(ctx, control.Partner{Publish: &control.Publish{Manifest: manifest, Replace: c.Replace}})
}

type partnerWithdrawCommand struct {
	Named named    `embed:""`
	IDs   []string `arg:"" name:"id" sep:"none" help:"The operations' ids."`
}

func (c partnerWithdrawCommand) Run(ctx context.Context) error {
	return c.Named.do(ctx, control.Partner{Withdraw: c.IDs})
}

type partnerRotateCommand struct {
	Named named         `embed:""`
	Grace time.Duration `placeholder:"DURATION" help:"How long the old secret and its tokens keep working (default: not at all)."`
}

func (c partnerRotateCommand) Run(ctx context.Context) error {
	return c.Named.do(ctx, control.Partner{Rotate: &c.Grace})
}

type partnerRevokeCommand struct {
	Named named `embed:""`
}

func (c partnerRevokeCommand) Run(ctx context.Context) error {
	return c.Named.do(ctx, control.Partner{Revoke: true})
}

type partnerListCommand struct {
	Name          string `arg:"" optional:"" help:"The partner whose operations to list."`
	JSON          bool   `help:"Print JSON."`
	config.Config `embed:""`
}

func (c partnerListCommand) Run(ctx context.Context) error {
	return named{c.Name, c.Config}.do(ctx, control.Partner{List: &control.Listing{JSON: c.JSON}})
}

type partnerUsageCommand struct {
	Name          string `arg:"" optional:"" help:"The partner (default: all)."`
	Days          int    `default:"30" help:"How many days to show, with today."`
	JSON          bool   `help:"Print JSON."`
	config.Config `embed:""`
}

func (c partnerUsageCommand) Run(ctx context.Context) error {
	if c.Days < 1 {
		return errors.New("--days must be at least 1")
	}
	return named{c.Name, c.Config}.do(ctx, control.Partner{Usage: &control.Listing{JSON: c.JSON, Days: c.Days}})
}

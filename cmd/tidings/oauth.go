package main

import (
	"context"
	"time"

	"tidings/internal/config"
	"tidings/internal/control"
)

type oauthCommands struct {
	RotateKeys rotateKeysCommand `cmd:"" help:"Publish a new key for ID tokens, and sign with it after a while. It needs no restart."`
}

type rotateKeysCommand struct {
	After         time.Duration `default:"1h" help:"How long apps have to fetch the new key before it signs."`
	Revoke        bool          `help:"Sign with it now and withdraw the others, as after a leak."`
	config.Config `embed:""`
}

func (c rotateKeysCommand) Run(ctx context.Context) error {
	return do(ctx, c.Config, control.Task{OAuth: &control.OAuth{RotateKeys: &control.RotateKeys{After: c.After, Revoke: c.Revoke}}})
}

package main

import (
	"context"
	"errors"
	"os"
	"time"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/doctor"
)

type doctorCommand struct {
	Timeout       time.Duration `default:"5s" help:"How long the checks may take."`
	config.Config `embed:""`
}

func (c doctorCommand) Run(ctx context.Context) error {
	if c.Timeout <= 0 {
		return errors.New("--timeout must be above 0")
	}
	return doctor.Report(ctx, os.Stdout, app.Checks(c.Config, options(c.Logs)), c.Timeout, doctor.Secrets(c.Config))
}

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/control"
)

type secretsCommands struct {
	Create  secretsCreateCommand  `cmd:"" help:"Make the secrets file, unless there is one."`
	Encrypt secretsEncryptCommand `cmd:"" help:"Encrypt the secrets file with age, under TIDINGS_SECRETS_PASSPHRASE."`
	Rotate  secretsRotateCommand  `cmd:"" help:"Add a key for encrypting stored values."`
	Retire  secretsRetireCommand  `cmd:"" help:"Drop all such keys but the newest, if no stored value needs them."`
}

type secretsCreateCommand struct {
	config.Config `embed:""`
}

func (c secretsCreateCommand) Run() error {
	file := app.SecretsFile(c.Config)
	if _, err := file.Ensure(); err != nil {
		return err
	}
	fmt.Printf("The secrets are in %s. Keep a copy: emails and second factors cannot be read without it.\n", file.Path)
	return nil
}

type secretsEncryptCommand struct {
	config.Config `embed:""`
}

func (c secretsEncryptCommand) Run() error {
	file := app.SecretsFile(c.Config)
	if file.Passphrase == "" {
		return errors.New("give the passphrase in TIDINGS_SECRETS_PASSPHRASE")
	}
	secrets, err := file.Load()
	if err == nil {
		err = file.Save(secrets)
	}
	if err == nil {
		fmt.Printf("Encrypted %s. Every command now needs the passphrase.\n", file.Path)
	}
	return err
}

type secretsRotateCommand struct {
	After         time.Duration `placeholder:"DURATION" help:"Encrypt with it only after this long, by when every process must have been restarted."`
	config.Config `embed:""`
}

func (c secretsRotateCommand) Run() error {
	file := app.SecretsFile(c.Config)
	secrets, err := file.Load()
	if err == nil {
		err = file.Save(secrets.Rotate(time.Now().Add(c.After)))
	}
	if err == nil {
		fmt.Printf("Added a key to %s. Restart every process with that file, and then run: tidings jobs run reencrypt\n", file.Path)
	}
	return err
}

type secretsRetireCommand struct {
	config.Config `embed:""`
}

func (c secretsRetireCommand) Run(ctx context.Context) error {
	file := app.SecretsFile(c.Config)
	secrets, err := file.Load()
	if err != nil {
		return err
	}
	secrets = secrets.Retire()
	display := control.NewDisplay(os.Stderr)
	_, err = app.Do(ctx, c.Config, options(c.Logs), control.Task{OnlyDataKey: &secrets.DataKeys()[0].ID}, display.Report)
	if display.Close(); err == nil {
		err = file.Save(secrets)
	}
	if err == nil {
		fmt.Printf("%s now holds only its newest key. Backups from before still need the file as it was.\n", file.Path)
	}
	return err
}

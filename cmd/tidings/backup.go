package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"tidings/internal/app"
	"tidings/internal/backup"
	"tidings/internal/config"
	"tidings/internal/control"
)

type backupCommand struct {
	Path          string `arg:"" name:"file" help:"The archive to write, such as site.tar.gz; - for standard output."`
	Overwrite     bool   `help:"Replace the file if it exists, once the new one is whole."`
	config.Config `embed:""`
}

func (c backupCommand) Run(ctx context.Context) (err error) {
	display, summary, said := control.NewDisplay(os.Stderr), "", os.Stdout
	write := func(out io.Writer) (err error) {
		summary, err = app.Backup(ctx, c.Config, options(c.Logs), out, display.Report)
		return err
	}
	if c.Path == "-" {
		said, err = os.Stderr, write(os.Stdout)
	} else {
		err = backup.Create(c.Path, c.Overwrite, write)
	}
	if display.Close(); err == nil {
		_, err = fmt.Fprintln(said, summary)
	}
	return err
}

type restoreCommand struct {
	Path          string `arg:"" name:"file" help:"An archive that tidings backup wrote."`
	VerifyOnly    bool   `help:"Only check that the archive is whole. This needs no stores and no secrets."`
	LostSecrets   bool   `help:"Go on without the site's secrets. Passwords still work. Tokens do not, and the emails, second factors, push registrations and webhooks that cannot be opened are left out."`
	config.Config `embed:""`
}

func (c restoreCommand) Run(ctx context.Context) error {
	display := control.NewDisplay(os.Stderr)
	summary, err := c.restore(ctx, display.Report)
	if display.Close(); err == nil {
		fmt.Println(summary)
	}
	return err
}

func (c restoreCommand) restore(ctx context.Context, report control.Reporter) (string, error) {
	if info, err := os.Stat(c.Path); c.Path == "-" || err == nil && !info.Mode().IsRegular() {
		return "", errors.New("name a plain file, not a folder or a pipe: it is read twice, to be verified before anything is written")
	}
	file, err := os.Open(c.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	archive, err := backup.Verify(ctx, file, report.Stage)
	if err != nil {
		return "", fmt.Errorf("%s: %w", c.Path, err)
	}
	if c.VerifyOnly {
		return fmt.Sprintf("%s is whole: %d records and %d files, as of %s.", c.Path, archive.Records(), archive.Blobs(), archive.CreatedAt.Format(time.RFC3339)), nil
	}
	return app.Restore(ctx, c.Config, options(c.Logs), archive, c.LostSecrets, report)
}

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"tidings/internal/app"
	"tidings/internal/config"
	"tidings/internal/control"
)

type schemaCheckCommand struct {
	Schema        *os.File `arg:"" name:"file" help:"A public schema or a supergraph; - for standard input."`
	config.Config `embed:""`
}

func (c schemaCheckCommand) Run(ctx context.Context) error {
	sdl, err := readText(c.Schema)
	if err != nil {
		return err
	}
	summary, err := app.Do(ctx, c.Config, options(c.Logs), control.Task{Schema: &sdl}, func(control.Progress) {})
	if err != nil {
		return err
	}
	var check control.SchemaCheck
	if err := json.Unmarshal([]byte(summary), &check); err != nil {
		return err
	}
	for _, broken := range check.Broken {
		fmt.Println(broken)
	}
	if len(check.Broken) > 0 {
		return fmt.Errorf("the schema would break %d of the %d published operations", len(check.Broken), check.Checked)
	}
	fmt.Printf("The schema breaks none of the %d published operations.\n", check.Checked)
	return nil
}

package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"tidings/gateway"
	"tidings/internal/app"
)

type planCommand struct {
	Query      string `arg:"" help:"The operation, a file that holds it, or - for standard input."`
	Operation  string `placeholder:"NAME" help:"Which operation, if the document has several."`
	Supergraph string `type:"existingfile" placeholder:"FILE" help:"A composed supergraph, instead of the built-in one."`
}

func (c planCommand) Run() error {
	query, err := c.query()
	if err != nil {
		return err
	}
	supergraph, err := app.ReadSupergraph(c.Supergraph)
	if err != nil {
		return err
	}
	gw, err := gateway.New(gateway.Config{Supergraph: supergraph})
	if err != nil {
		return err
	}
	defer gw.Close()
	plan, err := gw.Plan(query, c.Operation)
	if err != nil {
		return err
	}
	cost, err := gw.Cost(query, c.Operation)
	fmt.Printf("%s\ncost %d\n", strings.TrimRight(plan, "\n"), cost)
	return err
}

func (c planCommand) query() (string, error) {
	switch {
	case strings.Contains(c.Query, "{"):
		return c.Query, nil
	case c.Query == "-":
		query, err := io.ReadAll(os.Stdin)
		return string(query), err
	default:
		return app.ReadText(c.Query)
	}
}

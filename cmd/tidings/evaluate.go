package main

import (
	"context"
	"fmt"
	"os"

	"tidings/internal/control"
	"tidings/internal/edgelist"
	"tidings/subgraphs/social/evaluation"
)

type evaluateCommand struct {
	List       *os.File `arg:"" name:"file" help:"One follow on each line, follower first; plain or gzip; - for standard input."`
	Undirected bool     `help:"Each line makes both accounts follow each other."`
	Seed       uint64   `default:"1" help:"Chooses what is hidden."`
	Hide       float64  `default:"0.1" help:"Share of the joined pairs to hide, in both directions."`
	Sample     int      `placeholder:"N" help:"Test only this many of the accounts that have a hidden follow (default: all)."`
}

func (c evaluateCommand) Run(ctx context.Context) error {
	graph, err := edgelist.Read(c.List, c.Undirected)
	if err != nil {
		return fmt.Errorf("%s: %w", c.List.Name(), err)
	}
	display := control.NewDisplay(os.Stderr)
	result, err := evaluation.Run(ctx, graph, evaluation.Options{Seed: c.Seed, Hide: c.Hide, Sample: c.Sample}, func(done, total int) {
		display.Report(control.Progress{Stage: "accounts", Done: done, Total: total})
	})
	display.Close()
	if err == nil {
		fmt.Println(result)
	}
	return err
}

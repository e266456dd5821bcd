// Package control owns the work that commands do on the stores, and the Unix socket over which they
// hand it to the server that has the data folder.
package control

import (
	"context"

	"tidings/internal/edgelist"
	"tidings/internal/events"
)

// Task is one command's work. Exactly one field is set.
type Task struct {
	Import      *Import  `json:"import,omitempty"`
	Job         string   `json:"job,omitempty"`
	QueueStatus bool     `json:"queueStatus,omitempty"`
	QueueReplay bool     `json:"queueReplay,omitempty"`
	Partner     *Partner `json:"partner,omitempty"`
	Account     *Account `json:"account,omitempty"`
	OAuth       *OAuth   `json:"oauth,omitempty"`
	Backup      *Backup  `json:"backup,omitempty"`
	// QueueReplayOnly is QueueReplay for some of the dead letters.
	QueueReplayOnly *events.Selection `json:"queueReplayOnly,omitempty"`
	// Schema is one to check the published operations against. The summary is a SchemaCheck, in JSON.
	Schema *string `json:"schema,omitempty"`
	// OnlyDataKey asks for an error unless the site can do without every other key.
	OnlyDataKey *int `json:"onlyDataKey,omitempty"`
}

// Import adds a graph's accounts and follows.
type Import struct {
	Graph    *edgelist.Graph `json:"graph"`
	Password string          `json:"password"`
}

// Progress is how far one stage of a task has come.
type Progress struct {
	Stage string `json:"stage"`
	Done  int    `json:"done"`
	Total int    `json:"total"` // 0 if it is not known.
}

// Reporter is told of progress.
type Reporter func(Progress)

// Stage reports the start of a stage, and returns a function that reports each advance in it.
func (r Reporter) Stage(name string, total int) (advance func(int)) {
	progress := Progress{Stage: name, Total: total}
	r(progress)
	return func(n int) {
		progress.Done += n
		r(progress)
	}
}

// Runner does a task, and returns a sentence on what came of it.
type Runner func(ctx context.Context, task Task, report Reporter) (string, error)

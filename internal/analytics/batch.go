package analytics

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"tidings/internal/id"
)

const batchSize = 1000

// batch is the acts whose handlers are waiting for one write. The queue keeps their events until
// then, so a crash loses none.
type batch struct {
	acts          []act
	full, written chan struct{}
	err           error
}

// add returns once the act is stored. The handler that begins a batch is the one to write it.
func (a *Archive) add(ctx context.Context, done act) error {
	b, first := a.join(done)
	if !first {
		<-b.written
		return b.err
	}
	defer close(b.written)
	select {
	case <-b.full:
	case <-time.After(a.deps.Delay):
	case <-ctx.Done():
	}
	a.seal(b)
	if ctx.Err() == nil {
		b.err = a.write(ctx, b.acts)
	}
	return b.err
}

func (a *Archive) join(done act) (b *batch, first bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if first = a.filling == nil; first {
		a.filling = &batch{full: make(chan struct{}), written: make(chan struct{}), err: errors.New("its batch was not written")}
	}
	b = a.filling
	if b.acts = append(b.acts, done); len(b.acts) == batchSize {
		a.filling = nil
		close(b.full)
	}
	return b, first
}

func (a *Archive) seal(b *batch) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.filling == b {
		a.filling = nil
	}
}

// write stores a file for each day on which some of the acts were done.
func (a *Archive) write(ctx context.Context, acts []act) error {
	published, err := a.deps.Published(ctx, id.Each(acts, func(done act) id.ID { return done.post }))
	if err != nil {
		return err
	}
	days, oldest := map[string][]line{}, a.oldestDay()
	for _, done := range acts {
		if l := a.lineOf(done); (done.post == "" || published[done.post]) && !l.Time.Before(oldest) {
			days[dayFolder(l.Time)] = append(days[dayFolder(l.Time)], l)
		}
	}
	for folder, lines := range days {
		slices.SortStableFunc(lines, func(x, y line) int { return x.Time.Compare(y.Time) })
		name := lines[0].Time.Format("150405") + "-" + rand.Text() + ".jsonl.gz"
		if err := a.deps.Blobs.Put(ctx, folder+name, compress(lines)); err != nil {
			return err
		}
	}
	return nil
}

func compress(lines []line) *bytes.Buffer {
	var file bytes.Buffer
	compressor := gzip.NewWriter(&file)
	encoder := json.NewEncoder(compressor)
	for _, l := range lines {
		_ = encoder.Encode(l) // Neither a line nor a Buffer can fail it.
	}
	_ = compressor.Close()
	return &file
}

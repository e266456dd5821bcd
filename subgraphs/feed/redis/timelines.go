// Package redis owns the timelines that a site's processes share.
package redis

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/redisdb"
	"tidings/subgraphs/feed"
)

const (
	// format is the version of a timeline's stored form. One in another format reads as absent.
	format = 2
	// pushBatch is how many readers share a round trip, which must end well within its timeout.
	pushBatch = 1000
)

// Timelines implements feed.Timelines.
type Timelines struct {
	db     *redisdb.DB
	length int
	idle   time.Duration
	shape  string
}

// NewTimelines returns Timelines that hold length entries each, until they go unread for idle.
func NewTimelines(db *redisdb.DB, length int, idle time.Duration) *Timelines {
	return &Timelines{db: db, length: length, idle: idle, shape: fmt.Sprintf("%d.%d", format, length)}
}

// Begin implements feed.Timelines.
func (t *Timelines) Begin(ctx context.Context, reader id.ID, build string) error {
	return t.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
		pipe.Eval(ctx, beginScript, t.keys(reader), t.shape, build, t.idle.Milliseconds())
	})
}

// Finish implements feed.Timelines.
func (t *Timelines) Finish(ctx context.Context, reader id.ID, build string, contents feed.Window) error {
	args := []any{t.shape, t.length, build, contents.Version, contents.Truncated}
	for _, entry := range contents.Entries {
		args = append(args, member(entry))
	}
	return t.db.Pipeline(ctx, func(pipe redis.Pipeliner) { pipe.Eval(ctx, finishScript, t.keys(reader), args...) })
}

// Push implements feed.Timelines.
func (t *Timelines) Push(ctx context.Context, readers []id.ID, entry page.Entry) error {
	pushed := member(entry)
	return t.each(ctx, readers, func(pipe redis.Pipeliner, keys []string) { pipe.Eval(ctx, pushScript, keys, pushed, t.length) })
}

// Drop implements feed.Dropper.
func (t *Timelines) Drop(ctx context.Context, readers []id.ID) error {
	return t.each(ctx, readers, func(pipe redis.Pipeliner, keys []string) { pipe.Del(ctx, keys...) })
}

func (t *Timelines) each(ctx context.Context, readers []id.ID, command func(redis.Pipeliner, []string)) error {
	for batch := range slices.Chunk(readers, pushBatch) {
		err := t.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
			for _, reader := range batch {
				command(pipe, t.keys(reader))
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Read implements feed.Timelines.
func (t *Timelines) Read(ctx context.Context, reader id.ID, after string, limit int) (*feed.Window, error) {
	below := "(;" // Above every entry.
	if after != "" {
		below = "(:" + after
	}
	var read *redis.Cmd
	err := t.db.Pipeline(ctx, func(pipe redis.Pipeliner) {
		read = pipe.Eval(ctx, readScript, t.keys(reader), t.shape, below, limit, t.idle.Milliseconds())
	})
	if err != nil {
		return nil, err
	}
	reply, err := read.StringSlice()
	if err != nil || len(reply) == 0 {
		return nil, err
	}
	version, err := strconv.ParseInt(reply[0], 10, 64)
	if err != nil {
		return nil, err
	}
	window := &feed.Window{Version: version, Truncated: reply[1] == "truncated"}
	for _, member := range reply[2:] {
		position, post, _ := strings.Cut(member[1:], " ")
		window.Entries = append(window.Entries, page.Entry{Position: position, ID: id.ID(post)})
	}
	return window, nil
}

func (t *Timelines) keys(reader id.ID) []string {
	return []string{t.db.Key("timeline:" + string(reader))}
}

func member(entry page.Entry) string { return ":" + entry.Position + " " + string(entry.ID) }

package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"tidings/internal/cache"
	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/social"
	"tidings/subgraphs/users"
)

const stallLimit = 30 * time.Second

// Do runs a command's task. It hands it to the server that has the data folder or, with no server,
// does it here and then finishes the work that it caused.
func Do(ctx context.Context, cfg config.Config, options Options, task control.Task, report control.Reporter) (summary string, err error) {
	cfg.Analytics.Delay = min(cfg.Analytics.Delay, commandDelay)
	a, err := Open(ctx, cfg, options)
	if errors.Is(err, errFolderInUse) {
		return control.Call(ctx, cfg.Data, task, report)
	}
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, a.Close()) }()
	if task.QueueStatus || task.Backup != nil || task.Partner != nil || task.OAuth != nil || task.Schema != nil || task.OnlyDataKey != nil {
		return a.Run(ctx, task, report) // These cause no work, and workers would change what the first shows.
	}
	// A command may lack the settings for mail, and would then drop a live site's.
	defer a.background(ctx, slices.DeleteFunc(slices.Clone(a.consumers), func(c events.Consumer) bool { return c.Name == users.Mailer }))()
	if summary, err = a.Run(ctx, task, report); err != nil {
		return "", err
	}
	return summary, a.finishWork(ctx, report)
}

// finishWork waits for the backlog while it shrinks. One that does not is being fed by a live site,
// or holds an event that is waiting to be retried. It is durable, and the site's workers will see to it.
func (a *App) finishWork(ctx context.Context, report control.Reporter) error {
	waiting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	stalled := time.AfterFunc(stallLimit, giveUp)
	defer stalled.Stop()
	progress, least := control.Progress{Stage: "background work"}, 0
	err := a.Settle(waiting, func(remaining int) {
		if remaining < least || remaining > progress.Total {
			least = remaining
			stalled.Reset(stallLimit)
		}
		progress.Total = max(progress.Total, remaining)
		if progress.Done = progress.Total - remaining; progress.Total > 0 {
			report(progress)
		}
	})
	if err != nil && ctx.Err() == nil {
		a.Log.WarnContext(ctx, "leaving the remaining background work to the site's workers", "reason", err)
	}
	return ctx.Err()
}

// Run does a command's task in this process.
func (a *App) Run(ctx context.Context, task control.Task, report control.Reporter) (string, error) {
	ctx = cache.Bypass(ctx)
	switch {
	case task.Import != nil:
		return a.importGraph(ctx, *task.Import, report)
	case task.Backup != nil:
		return a.backUp(ctx, task.Backup.Output, report)
	case task.Partner != nil:
		return a.runPartnerTask(ctx, *task.Partner)
	case task.Account != nil:
		return a.runAccountTask(ctx, *task.Account)
	case task.OAuth != nil:
		return a.runOAuthTask(ctx, *task.OAuth)
	case task.Schema != nil:
		return a.checkSchema(ctx, *task.Schema)
	case task.QueueStatus:
		return a.queueStatus(ctx)
	case task.QueueReplay:
		return a.replay(ctx, events.Selection{})
	case task.QueueReplayOnly != nil:
		return a.replay(ctx, *task.QueueReplayOnly)
	case task.OnlyDataKey != nil:
		return "", a.requireOnly(ctx, *task.OnlyDataKey)
	case task.Job == "reencrypt":
		return a.reencrypt(ctx, report)
	case task.Job == "recommend":
		return a.recommend(ctx, report)
	case task.Job == "recount":
		return a.recount(ctx, report)
	case task.Job == "timelines":
		return a.rebuildTimelines(ctx, report)
	case task.Job == "shard":
		return a.shard(ctx, report)
	case task.Job == "reindex":
		return "Rebuilt the search index.", a.services.search.Reindex(ctx, report.Stage("posts and accounts", 0))
	default:
		return "", fmt.Errorf("there is no job called %q", task.Job)
	}
}

func (a *App) queueStatus(ctx context.Context) (string, error) {
	channels, err := a.services.deliveries.Backlog(ctx)
	if err != nil {
		return "", err
	}
	deliveries := make([]events.Load, len(channels))
	for i, c := range channels {
		deliveries[i] = events.Load{Name: "deliveries " + string(c.Channel), Depth: c.Waiting, Oldest: c.Oldest}
	}
	return events.Status(ctx, a.Now(), a.stores.queue, a.stores.outboxes, deliveries...)
}

func (a *App) replay(ctx context.Context, only events.Selection) (string, error) {
	replayed, err := a.stores.queue.Replay(ctx, only)
	if err == nil && replayed == 0 && only != (events.Selection{}) {
		return "", errors.New("no dead letter matches: tidings queue status lists them")
	}
	return fmt.Sprintf("Queued %d dead letters again.", replayed), err
}

func (a *App) recount(ctx context.Context, report control.Reporter) (string, error) {
	posts, err := a.services.feed.Recount(ctx, report.Stage("posts", 0))
	if err != nil {
		return "", err
	}
	accounts, err := a.services.social.Recount(ctx, report.Stage("accounts", 0))
	return fmt.Sprintf("Mended %d counts of posts, and the counts of %d accounts.", posts, accounts), err
}

func (a *App) shard(ctx context.Context, report control.Reporter) (string, error) {
	if a.stores.mongo == nil {
		return "", errors.New("only MongoDB is sharded, and none of this site's stores is there")
	}
	sharded, err := a.stores.mongo.Shard(ctx, report.Stage("collections", 0))
	if len(sharded) == 0 {
		return "Every collection that has a shard key is sharded.", err
	}
	return fmt.Sprintf("Sharded %s. MongoDB's balancer now spreads their documents.", strings.Join(sharded, ", ")), err
}

// importGraph can be run again after an interruption: it skips what exists.
func (a *App) importGraph(ctx context.Context, task control.Import, report control.Reporter) (string, error) {
	graph := task.Graph
	handles := make([]string, len(graph.Nodes))
	for i, node := range graph.Nodes {
		handles[i] = "user" + strconv.FormatUint(node, 10)
	}
	ids, newAccounts, err := a.services.users.Import(ctx, handles, task.Password, report.Stage("accounts", len(handles)))
	if err != nil {
		return "", err
	}
	accounts := make(map[uint64]id.ID, len(ids))
	for i, node := range graph.Nodes {
		accounts[node] = ids[i]
	}
	follows := make([]social.Edge, len(graph.Edges))
	for i, edge := range graph.Edges {
		follows[i] = social.Edge{From: accounts[edge.From], To: accounts[edge.To]}
	}
	newFollows, err := a.services.social.Import(ctx, follows, report.Stage("follows", len(follows)))
	return fmt.Sprintf("Imported %d accounts (%d new) and %d follows (%d new). Skipped %d self-loops and %d repeats.",
		len(handles), newAccounts, len(follows), newFollows, graph.SelfLoops, graph.Repeats), err
}

package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tidings/internal/backup"
	"tidings/internal/cache"
	"tidings/internal/config"
	"tidings/internal/control"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/subgraphs/feed"
)

// Restore fills a site's empty stores from an archive. It refuses any secrets but the archive's or, if those are lost,
// leaves out what the site's own cannot open.
func Restore(ctx context.Context, cfg config.Config, options Options, archive *backup.Archive, lostSecrets bool, report control.Reporter) (string, error) {
	if lostSecrets {
		var lost losses
		summary, err := RestoreParts(ctx, cfg, options, archive, lost.openable, report)
		return summary + " " + lost.String(), err
	}
	if err := requireSecretsOf(archive, cfg); err != nil {
		return "", err
	}
	return RestoreParts(ctx, cfg, options, archive, (*App).BackupParts, report)
}

// RestoreParts restores through the parts given, whatever the secrets. It runs no worker, so nothing is mailed or
// pushed before the site starts.
func RestoreParts(ctx context.Context, cfg config.Config, options Options, archive *backup.Archive, partsOf func(*App) []backup.Part, report control.Reporter) (_ string, err error) {
	if err := cfg.Check(); err != nil {
		return "", err
	}
	a := &App{Options: options, config: cfg, stores: new(stores)}
	defer func() { err = errors.Join(err, a.Close()) }()
	if err := a.open(ctx); errors.Is(err, errFolderInUse) {
		return "", fmt.Errorf("%w: a restore needs empty stores that nothing is serving", err)
	} else if err != nil {
		return "", err
	}
	parts := backup.Preparing(partsOf(a), backup.Reactions, func(ctx context.Context, reactions []backup.Reaction) ([]backup.Reaction, error) {
		return reactions, a.recountTrends(ctx, reactions)
	})
	parts = backup.Preparing(parts, backup.QueuedEvents, func(_ context.Context, queued []backup.QueuedEvent) ([]backup.QueuedEvent, error) {
		return slices.DeleteFunc(queued, func(m backup.QueuedEvent) bool { return a.purges(m.Consumer) }), nil
	})
	parts = backup.Preparing(parts, backup.DeadLetters, func(_ context.Context, dead []backup.DeadLetter) ([]backup.DeadLetter, error) {
		return slices.DeleteFunc(dead, func(d backup.DeadLetter) bool { return a.purges(d.Consumer) }), nil
	})
	err = archive.Restore(cache.Bypass(ctx), backup.Target{Parts: parts, Blobs: a.stores.blobs, Rebuild: func(ctx context.Context) error {
		for _, job := range []string{"recount", "timelines", "reindex"} {
			staged := func(p control.Progress) {
				p.Stage = job + ": " + p.Stage
				report(p)
			}
			if _, err := a.Run(ctx, control.Task{Job: job}, staged); err != nil {
				return err
			}
		}
		return nil
	}}, report.Stage)
	return fmt.Sprintf("Restored %d records and %d files, as of %s.", archive.Records(), archive.Blobs(), archive.CreatedAt.Format(time.RFC3339)), err
}

// refuseHalfRestored also has /readyz fail during a restore. A blob store that is down does not keep a process from starting.
func (a *App) refuseHalfRestored(ctx context.Context) error {
	check := func(ctx context.Context) error {
		if err := backup.Finished(ctx, a.stores.blobs); errors.Is(err, backup.ErrUnfinished) {
			return err
		}
		return nil
	}
	a.stores.checks["restore"] = check
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	return check(ctx)
}

// purges reports whether a consumer only mends the shared cache. A restored site has nothing in that, and may have none.
func (a *App) purges(consumer string) bool {
	return slices.ContainsFunc(a.stores.purgers(), func(c events.Consumer) bool { return c.Name == consumer })
}

// recountTrends queues the events of recent reactions again, since trends are counted from nothing else. A reaction's
// position is the key of its event.
func (a *App) recountTrends(ctx context.Context, reactions []backup.Reaction) error {
	since := id.Earliest(id.Event, a.Now().Add(-a.config.Search.TrendWindow)).Key()
	recent := slices.DeleteFunc(slices.Clone(reactions), func(r backup.Reaction) bool { return !r.Active || r.Position < since })
	posts, err := a.services.feed.Read(ctx, id.Each(recent, func(r backup.Reaction) id.ID { return r.PostID }))
	if len(posts) == 0 {
		return err
	}
	authors := map[id.ID]id.ID{}
	for _, post := range posts {
		authors[post.ID] = post.AuthorID
	}
	var messages []events.Message
	ids := id.NewSource(a.Now)
	for _, r := range recent {
		given := events.Reaction{PostID: r.PostID, AuthorID: authors[r.PostID], UserID: r.AccountID, Active: true}
		payload := map[feed.ReactionKind]events.Payload{
			feed.Like: events.LikeChanged(given), feed.Repost: events.RepostChanged(given), feed.AnyEmoji: events.EmojiChanged(given),
		}[feed.ReactionKind(r.Kind)]
		if payload != nil && given.AuthorID != "" {
			event := events.New(ids, payload).At(r.Version)
			event.ID = id.Of(id.Event, r.Position)
			messages = append(messages, events.Message{Consumer: "search.trends", Event: event})
		}
	}
	return a.stores.queue.Send(ctx, messages)
}

package dataset

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"tidings/internal/backup"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

const (
	// The feed store keeps how far each stage has got, as this owner's markers. So a load that was cut short carries on.
	progressOwner id.ID = "dataset"

	finished = "finished"

	// Posts go in by author within each run of so many, which spares the indexes most of their seeking.
	postRun = 100_000
	tries   = 8
)

// load is one community on its way into stores.
type load struct {
	*stores
	*community
	progress map[string]string
	log      io.Writer
}

func (l load) run(ctx context.Context) error {
	react := l.reactInSQLite
	if l.documents != nil {
		react = l.reactInMongo
	}
	stages, running := errgroup.WithContext(ctx)
	stages.Go(func() error {
		alone := l
		alone.atOnce = 1 // Batches of follows lock the same accounts.
		return stage(running, alone, "follows", l.follows, loader(l.social, backup.Follows))
	})
	stages.Go(func() error {
		for _, step := range []func(context.Context) error{l.loadAccounts, l.loadPosts, react, l.mark} {
			if err := step(running); err != nil {
				return err
			}
		}
		return nil
	})
	if err := stages.Wait(); err != nil {
		return err
	}
	return l.feed.RaiseMarker(ctx, progressOwner, finished, finished)
}

func (l load) loadAccounts(ctx context.Context) error {
	if err := stage(ctx, l, "accounts", l.accounts, loader(l.users, backup.Accounts)); err != nil {
		return err
	}
	return stage(ctx, l, "sessions", l.sessions, loader(l.users, backup.LoginSessions))
}

func (l load) loadPosts(ctx context.Context) error {
	posts := slices.Clone(l.posts)
	for run := range slices.Chunk(posts, postRun) {
		slices.SortFunc(run, func(a, b backup.Post) int {
			return cmp.Or(cmp.Compare(a.AuthorID, b.AuthorID), cmp.Compare(a.ID, b.ID))
		})
	}
	if err := stage(ctx, l, "posts", posts, loader(l.feed, backup.Posts)); err != nil {
		return err
	}
	return stage(ctx, l, "photos", l.photos, loader(l.media, backup.MediaItems))
}

// reactInSQLite stores the reactions, and then what a restore leaves to the jobs timelines and recount.
func (l load) reactInSQLite(ctx context.Context) error {
	if err := stage(ctx, l, "reactions", l.reactions, loader(l.feed, backup.Reactions)); err != nil {
		return err
	}
	list := func(ctx context.Context, places []feed.Place) error { return l.feed.SetActivity(ctx, places, true) }
	if err := stage(ctx, l, "activity", l.places(), list); err != nil {
		return err
	}
	return stage(ctx, l, "counts", backup.Map(l.posts, func(p backup.Post) id.ID { return p.ID }), func(ctx context.Context, posts []id.ID) error {
		_, err := l.feed.Recount(ctx, posts)
		return err
	})
}

// mark leaves the notes that workers would have.
func (l load) mark(ctx context.Context) error {
	// Without this marker, the first worker would list every post again.
	if err := l.feed.RaiseMarker(ctx, "site", "channels", "~"); err != nil {
		return err
	}
	// The stars' posts are pulled.
	for _, i := range l.starPosts[len(l.starPosts)-stars:] {
		if err := l.feed.MarkPulled(ctx, l.posts[i].AuthorID, l.posts[i].ID.Key()); err != nil {
			return err
		}
	}
	return nil
}

// places returns where the posts and reposts stand in the activity of accounts and channels.
func (c *community) places() (places []feed.Place) {
	for _, p := range c.posts {
		post := feed.Post{Visibility: feed.Visibility(p.Visibility), ReplyTo: feed.Reference{PostID: p.ReplyToID}}
		for _, source := range append(post.Channels(), p.AuthorID) {
			places = append(places, feed.Place{Source: source, Entry: page.Entry{Position: p.ID.Key(), ID: p.ID}})
		}
	}
	for _, r := range c.reactions {
		if r.Kind == string(feed.Repost) {
			places = append(places, feed.Place{Source: r.AccountID, Entry: page.Entry{Position: r.Position, ID: r.PostID}})
		}
	}
	slices.SortFunc(places, func(a, b feed.Place) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Position, b.Position))
	})
	return places
}

// stage stores items in batches. Each may be given again, so one that a busy server fails is tried again.
func stage[T any](ctx context.Context, l load, name string, items []T, store func(context.Context, []T) error) error {
	retry := func(try func() error) error {
		_, err := backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, try() }, backoff.WithMaxTries(tries))
		return err
	}
	start, done := time.Now(), 0
	for round := range slices.Chunk(items, l.batch*l.atOnce) {
		done += len(round)
		mark := fmt.Sprintf("%09d", done)
		if mark <= l.progress[name] {
			continue
		}
		var batches errgroup.Group
		for batch := range slices.Chunk(round, l.batch) {
			batches.Go(func() error { return retry(func() error { return store(ctx, batch) }) })
		}
		err := batches.Wait()
		if err == nil {
			err = retry(func() error { return l.feed.RaiseMarker(ctx, progressOwner, name, mark) })
		}
		if err != nil {
			return fmt.Errorf("loading the %s: %w", name, err)
		}
	}
	_, err := fmt.Fprintf(l.log, "Loaded the %s (%d) in %v.\n", name, len(items), time.Since(start).Round(time.Second))
	return err
}

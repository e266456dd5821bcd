package app

import (
	"context"
	"fmt"
	"net/url"
	"time"

	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

func (a *App) linkSocial(accounts *lateUsers, ids *id.Source) *social.Service {
	deps := social.Deps{
		Store: a.stores.social, Directory: socialDirectory{accounts}, Profiles: standings{accounts}.profiles,
		Topics: lateTopics{a}, IDs: ids, Now: a.Now, Allow: a.limits.allow,
	}
	if public, err := url.Parse(a.config.PublicURL); err == nil {
		deps.Host = public.Host
	}
	return social.New(deps)
}

// lateTopics implements social.Topics with the feed service, which is made after the social one.
type lateTopics struct{ app *App }

func (l lateTopics) Of(ctx context.Context, accounts []id.ID) (map[id.ID][]id.ID, error) {
	return l.app.services.feed.Topics(ctx, accounts)
}

func (l lateTopics) Participants(ctx context.Context, topics []id.ID) (map[id.ID][]id.ID, error) {
	return l.app.services.feed.Participants(ctx, topics)
}

func (a *App) recommend(ctx context.Context, report control.Reporter) (string, error) {
	accounts, err := a.services.social.Recommend(ctx, func(done, total int) {
		report(control.Progress{Stage: "chunks of accounts", Done: done, Total: total})
	})
	return fmt.Sprintf("Ranked people to follow for %d accounts.", accounts), err
}

// keepSuggestions waits before it first looks, so that a process does not start on a round while it warms up.
func (a *App) keepSuggestions(ctx context.Context) {
	for {
		select {
		case <-time.After(sweepInterval):
		case <-ctx.Done():
			return
		}
		if err := a.services.social.KeepSuggestions(ctx); err != nil && ctx.Err() == nil {
			a.Log.WarnContext(ctx, "cannot start a round of suggestions", "error", err)
		}
	}
}

// socialDirectory implements social.Directory.
type socialDirectory struct{ *lateUsers }

func (d socialDirectory) Handles(ctx context.Context, accounts []id.ID) (map[id.ID]string, error) {
	found, err := d.Read(ctx, accounts)
	handles := make(map[id.ID]string, len(found))
	for account, user := range found {
		handles[account] = user.Handle
	}
	return handles, err
}

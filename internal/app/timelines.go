package app

import (
	"context"

	"tidings/internal/control"
	"tidings/internal/id"
)

const dropBatch = 1000

// rebuildTimelines repairs what timelines are built from, and then has each built again when it is next read.
func (a *App) rebuildTimelines(ctx context.Context, report control.Reporter) (string, error) {
	if err := a.services.feed.Relist(ctx, report.Stage("posts", 0)); err != nil {
		return "", err
	}
	return "Listed every post and repost again. Each timeline is rebuilt on its next read.", a.DropTimelines(ctx, report.Stage("timelines", 0))
}

// DropTimelines has every account's timeline forgotten, telling advance of its progress.
func (a *App) DropTimelines(ctx context.Context, advance func(int)) error {
	for after := id.ID(""); ; {
		accounts, err := a.services.users.Scan(ctx, after, dropBatch)
		if len(accounts) == 0 {
			return err
		}
		if err := a.stores.timelines.Drop(ctx, accounts); err != nil {
			return err
		}
		advance(len(accounts))
		after = accounts[len(accounts)-1]
	}
}

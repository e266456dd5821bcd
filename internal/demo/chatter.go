package demo

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// mostTurns ends the posting, since even a deleted post leaves a row.
const mostTurns = 10_000

var errNotSeeded = errors.New("not the account that the demo made")

// KeepPosting posts the next line of the chatter at each interval, until ctx ends or mostTurns have been taken.
func (c Community) KeepPosting(ctx context.Context, interval time.Duration, log *slog.Logger) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var previous id.ID
	for range mostTurns {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			var err error
			// The clock numbers the turns, so that several workers take the same one and post it once.
			if previous, err = c.takeTurn(ctx, uint64(now.UnixNano()/int64(interval)), previous); err != nil && ctx.Err() == nil {
				log.WarnContext(ctx, "the demo cannot post", "error", err)
			}
			if errors.Is(err, errNotSeeded) {
				return
			}
		}
	}
}

// takeTurn posts a line in place of its last copy, so that the demo's posts and pictures do not pile up.
// Its author also likes the visitor's latest post, which gives the visitor a notification.
func (c Community) takeTurn(ctx context.Context, turn uint64, previous id.ID) (id.ID, error) {
	viewers, err := c.viewers(ctx)
	if err != nil {
		return "", err
	}
	lines := chatter()
	line := lines[turn%uint64(len(lines))]
	line.key = fmt.Sprint("demo-", turn)
	posted, err := c.publish(ctx, viewers, line, previous, turn)
	if err != nil {
		return "", err
	}
	author, guest := viewers[line.by], viewers[Login]
	latest, err := c.Feed.PostsBy(ctx, author, []id.ID{author.UserID, guest.UserID}, page.Request{Size: page.MaxSize})
	for _, old := range latest[author.UserID].Nodes() {
		if old.Text == line.text && old.ID < posted {
			err = errors.Join(err, c.Feed.Delete(ctx, author, old.ID))
		}
	}
	if posts := latest[guest.UserID].Nodes(); len(posts) > 0 && err == nil {
		_, err = c.Feed.React(ctx, author, feed.Like, posts[0].ID)
	}
	return posted, err
}

// viewers returns the demo's accounts by handle. It knows them by their bios, since a site that was not
// seeded may have members of its own with those handles.
func (c Community) viewers(ctx context.Context) (map[string]auth.Viewer, error) {
	ids, err := c.Users.Resolve(ctx, handles())
	if err != nil {
		return nil, err
	}
	found, err := c.Users.Read(ctx, slices.Collect(maps.Values(ids)))
	if err != nil {
		return nil, err
	}
	viewers := map[string]auth.Viewer{}
	for _, a := range accounts() {
		user := found[ids[a.handle]]
		if user == nil || user.Bio != a.bio && a.handle != visitor {
			return nil, fmt.Errorf("@%s is %w", a.handle, errNotSeeded)
		}
		viewers[a.handle] = auth.Viewer{UserID: user.ID}
	}
	return viewers, nil
}

// Package storetest owns the contracts that every back end of the feed subgraph passes.
package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

// Store is a feed.Store with its outbox.
type Store interface {
	feed.Store
	events.Outbox
}

// RunStore checks the contract of feed.Store.
func RunStore(t *testing.T, open func(*testing.T) Store) {
	contract.Run(t, func(t *testing.T) site { return site{open(t), id.NewSource(time.Now)} }, contract.Checks[site]{
		"a post is kept whole, and deleting erases its words": postLife,
		"a post is taken down and restored whole":             takeDown,
		"an idempotency key makes one post":                   idempotent,
		"media is attached to one post":                       attachedOnce,
		"posts and replies page from the newest":              lists,
		"a reaction counts once and keeps its version":        reactionLife,
		"racing reactions leave an exact count":               racingReactions,
		"activity merges posts and reposts":                   activity,
		"the latest repost is found among the accounts":       latestReposts,
		"activity can be repaired":                            repairedActivity,
		"what is pulled or owed is unpushed":                  unpushed,
		"lost activity is listed again":                       relisted,
		"a marker only rises, until it is dropped":            markers,
		"erasing leaves the log's head":                       erasedReader,
		"rankings are frozen, asked for once, and trimmed":    rankings,
		"what is served keeps its first time, and is erased":  servings,
	})
}

// site is a store with shorthand for its writes.
type site struct {
	Store
	ids *id.Source
}

func (s site) event() events.Event { return events.New(s.ids, events.PostChanged{}) }

func (s site) draft(author id.ID) *feed.Post {
	return &feed.Post{ID: s.ids.New(id.Post), AuthorID: author, Text: "text", Visibility: feed.Public}
}

func (s site) publish(t *testing.T, post *feed.Post) page.Entry {
	t.Helper()
	require.Equal(t, post.ID, contract.Must(s.CreatePost(t.Context(), post, "", s.event()))(t))
	return page.Entry{Position: post.ID.Key(), ID: post.ID}
}

func (s site) react(t *testing.T, kind feed.ReactionKind, post, user id.ID) feed.Reaction {
	t.Helper()
	reaction := feed.Reaction{Kind: kind, PostID: post, UserID: user, Position: s.ids.Key()}
	require.NoError(t, s.React(t.Context(), reaction, s.event()))
	return reaction
}

func (s site) withdraw(t *testing.T, r feed.Reaction) bool {
	t.Helper()
	r.Position = ""
	return contract.Must(s.Withdraw(t.Context(), r, s.event()))(t)
}

func (s site) tally(t *testing.T, viewer, post id.ID) feed.Tally {
	t.Helper()
	return contract.Must(s.Tallies(t.Context(), viewer, []id.ID{post}))(t)[post]
}

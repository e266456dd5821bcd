package cached_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/cache/cachetest"
	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/cached"
	"tidings/subgraphs/feed/sqlite"
)

func TestAfterAnyWriteTheCacheSaysWhatTheStoreDoes(t *testing.T) {
	t.Parallel()
	ctx, inner, ids, random := t.Context(), sqlitetest.Store(t, sqlite.Open), id.NewSource(time.Now), rand.New(rand.NewPCG(1, 2))
	store, accounts := cached.Store(inner, cachetest.Local(t)), []id.ID{"a", "b"}
	sources := append([]id.ID{relation.TagChannel("tag")}, accounts...)
	event := func() events.Event { return events.New(ids, events.PostChanged{}) }
	var posts, media []id.ID
	publish := func(author, parent id.ID) error {
		post := &feed.Post{ID: ids.New(id.Post), AuthorID: author, Visibility: feed.Public, Hashtags: []string{"tag"}, ReplyTo: feed.Reference{PostID: parent}}
		post.MediaIDs = []id.ID{id.ID(fmt.Sprint("med_", len(posts)))}
		posts, media = append(posts, post.ID), []id.ID{post.MediaIDs[0], id.ID(fmt.Sprint("med_", len(posts)+1))}
		_, err := store.CreatePost(ctx, post, "", event())
		return err
	}
	for range 70 { // More than is kept of one source.
		require.NoError(t, publish("a", ""))
	}
	for step := range 150 {
		latest, who := posts[len(posts)-4:], accounts[random.IntN(2)]
		target := latest[random.IntN(len(latest))]
		r := feed.Reaction{Kind: []feed.ReactionKind{feed.Like, feed.Repost}[random.IntN(2)], PostID: target, UserID: who, Position: ids.Key()}
		chunk := feed.Chunk{ActorID: who, PostID: target, Position: target.Key()}
		writes := []func() error{
			func() error { return publish(who, target) },
			func() error { return store.DeletePost(ctx, target, event()) },
			func() error { return store.React(ctx, r, event()) },
			func() error { return store.React(ctx, r, event()) },
			func() error { _, err := store.Withdraw(ctx, r, event()); return err },
			func() error { return store.EraseReactions(ctx, contract.Must(store.ReactionsTo(ctx, latest, 1))(t)) },
			func() error { return store.MarkPulled(ctx, who, r.Position) },
			func() error { return store.OweChunk(ctx, chunk, event()) },
			func() error { return store.SettleChunk(ctx, chunk) },
			func() error { return store.EraseAccount(ctx, who) },
			func() error {
				return store.EditPost(ctx, target, "", func(before *feed.Post) (*feed.Post, events.Event, error) {
					after := *before
					after.Hashtags, after.Edits, after.EditedAt = []string{"tag", "other"}[step%2:][:1], before.Edits+1, new(time.Now())
					return &after, event(), nil
				})
			},
		}
		write := random.IntN(len(writes))
		require.NoError(t, writes[write]())

		latest, upTo := posts[len(posts)-4:], []string{"", posts[len(posts)-1].Key()}[step%2]
		span := feed.Span{After: []string{"", posts[random.IntN(len(posts))].Key()}[step%2], Limit: 1 + random.IntN(40)}
		view := func(s feed.Store) []string {
			tallies := contract.Must(s.Tallies(ctx, who, latest))(t)
			return []string{
				fmt.Sprint(tallies[latest[0]], tallies[latest[1]], tallies[latest[2]], tallies[latest[3]]),
				fmt.Sprint(contract.Must(s.LatestReposts(ctx, latest, accounts[:1+step%2], upTo))(t)),
				fmt.Sprint(contract.Must(s.Activity(ctx, sources, span))(t)),
				fmt.Sprint(contract.Must(s.Unpushed(ctx, accounts))(t), contract.Must(s.Attachments(ctx, media))(t)),
			}
		}
		require.Equal(t, view(inner), view(store), "step %d, write %d", step, write)
	}
}

func TestARepostBehindMoreThanAreKeptIsFound(t *testing.T) {
	t.Parallel()
	store, ids := cached.Store(sqlitetest.Store(t, sqlite.Open), cachetest.Local(t)), id.NewSource(time.Now)
	var first page.Entry
	for n := range 210 {
		r := feed.Reaction{Kind: feed.Repost, PostID: "pst_1", UserID: id.ID(fmt.Sprint("fan", n)), Position: ids.Key()}
		require.NoError(t, store.React(t.Context(), r, events.New(ids, events.RepostChanged{})))
		if n == 0 {
			first = page.Entry{Position: r.Position, ID: r.UserID}
		}
	}

	require.Equal(t, first, contract.Must(store.LatestReposts(t.Context(), []id.ID{"pst_1"}, []id.ID{first.ID}, ""))(t)["pst_1"])
}

func TestAnyStretchOfTheLogReadsAsItDoesInTheStore(t *testing.T) {
	t.Parallel()
	ctx, inner, random := t.Context(), sqlitetest.Store(t, sqlite.Open), rand.New(rand.NewPCG(3, 4))
	log, actors := cached.Log(inner, cachetest.Local(t)), []id.ID{"a", "b", "c", "d"}
	for step := range 40 {
		changes := make([]feed.Change, []int{1, 3, 20, 1, 100, 2, 5, 2100}[step%8*min(1, 24/(step+1))])
		for i := range changes {
			changes[i] = feed.Change{Key: fmt.Sprint(step, "/", i), Kind: feed.Posted, ActorID: actors[random.IntN(len(actors))]}
		}
		require.NoError(t, log.Append(ctx, time.Now(), changes))
		head := contract.Must(log.Head(ctx))(t)
		require.Equal(t, contract.Must(inner.Head(ctx))(t), head)

		for _, behind := range []int{2, 200, 5000} {
			after := max(0, head.Sequence-1-int64(random.IntN(behind)))
			upTo := max(after, head.Sequence-int64(random.IntN(3)))
			read := func(l feed.Log) string { return fmt.Sprint(contract.Must(l.Read(ctx, actors[:2], after, upTo, 30))(t)) }
			require.Equal(t, read(inner), read(log), "step %d", step)
		}
	}
}

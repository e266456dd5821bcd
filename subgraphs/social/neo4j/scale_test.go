package neo4j

import (
	"fmt"
	"maps"
	"sync"
	"testing"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/stacktest"
	"tidings/subgraphs/social"
)

func storageHits(plan neo4j.ProfiledPlan) int64 {
	hits := plan.DbHits()
	for _, child := range plan.Children() {
		hits += storageHits(child)
	}
	return hits
}

func TestWorkDoesNotGrowWithAnAccountsEdges(t *testing.T) {
	const fans = 1000
	ctx, cfg := t.Context(), stacktest.Config(t)
	store := open(t, cfg)
	var edges []social.Edge
	for i := range fans {
		position := fmt.Sprintf("%04d", i)
		for _, star := range []id.ID{"x", "y"} {
			edges = append(edges, social.Edge{From: id.ID(position), To: star, Position: position}, social.Edge{From: star, To: id.ID(position), Position: position})
		}
	}
	require.Equal(t, len(edges), contract.Must(store.Import(ctx, edges))(t))

	with := params{
		"site": cfg.Site, "viewer": "x", "others": []id.ID{"y", "0500"}, "ids": []id.ID{"x"}, "limit": 2, "now": 0, "sharedWith": "y", "account": "x", "after": "0500",
		"lists": []params{{"index": 0, "owner": "x", "after": "0500"}}, "edges": tuples(social.Edge{From: "x", To: "y", Position: "z"}),
	}
	maps.Copy(with, contract.Must(store.recording(events.Event{}))(t))
	for _, cypher := range []string{
		readRelations, readCounts, readMostFollowed, readLists("FOLLOWS", "to", "from"), readLists("FOLLOWS", "from", "to"),
		readFriends, readOutgoing, checkCounts, mendCounts, addRequests, acceptRequests, removeRequests, removeMutes,
		lockAccounts, addFollows, removeFollows, addBlocks, removeBlocks, readUnsent,
	} {
		result := contract.Must(neo4j.ExecuteQuery(ctx, store.client.drivers[0], "PROFILE "+cypher, with, neo4j.EagerResultTransformer))(t)
		assert.Less(t, storageHits(result.Summary.Profile()), int64(fans/10), cypher)
	}
}

func TestReadsAreWholeWhileEdgesChange(t *testing.T) {
	ctx, store, ids := t.Context(), open(t, stacktest.Config(t)), id.NewSource(time.Now)
	var writer sync.WaitGroup
	defer writer.Wait()
	done := make(chan struct{})
	writer.Go(func() {
		defer close(done)
		for range 40 {
			edge := social.Edge{From: "a", To: "b", Position: "1"}
			assert.NoError(t, store.Follow(ctx, edge, events.New(ids, events.FollowChanged{})))
			assert.NoError(t, store.Unfollow(ctx, edge, events.New(ids, events.FollowChanged{})))
		}
	})
	for {
		interests, err := store.Interests(ctx, "a", time.Now())
		require.NoError(t, err)
		require.Len(t, interests.Followees, int(interests.Version%2))
		require.Subset(t, []page.Entry{{Position: "1", ID: "a"}}, contract.Must(store.Followers(ctx, []page.Query{{Owner: "b", Limit: 5}}))(t)[0])
		select {
		case <-done:
			return
		default:
		}
	}
}

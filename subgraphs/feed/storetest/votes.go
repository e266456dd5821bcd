package storetest

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/subgraphs/feed"
)

func votes(t *testing.T, s site) {
	ctx, post, other := t.Context(), s.publish(t, s.draft("a")).ID, s.publish(t, s.draft("a")).ID
	turnouts := func() map[id.ID]feed.Turnout { return contract.Must(s.Turnouts(ctx, "voter", []id.ID{post, other}))(t) }
	vote := func(post, user id.ID, choices feed.Choices) feed.Vote {
		return feed.Vote{PostID: post, UserID: user, Choices: choices, Position: s.ids.Key()}
	}
	var voters sync.WaitGroup
	for i := range 80 {
		voters.Go(func() {
			standing, err := s.Vote(ctx, vote(post, id.ID(fmt.Sprint("user", i/2)), 0b01))
			assert.NoError(t, err)
			assert.EqualValues(t, 0b01, standing)
		})
	}
	voters.Wait()
	first, second := vote(post, "voter", 0b11), vote(other, "voter", 0b10)
	contract.Must(s.Vote(ctx, first))(t)
	contract.Must(s.Vote(ctx, second))(t)

	assert.Equal(t, first.Choices, contract.Must(s.Vote(ctx, vote(post, "voter", 0b01)))(t))
	assert.Equal(t, map[id.ID]feed.Turnout{
		post:  {Voters: map[feed.Choices]int{0b01: 40, 0b11: 1}, Viewer: 0b11},
		other: {Voters: map[feed.Choices]int{0b10: 1}, Viewer: 0b10},
	}, turnouts())
	assert.Equal(t, []feed.Vote{second}, contract.Must(s.VotesBy(ctx, page.Query{Owner: "voter", Limit: 1}))(t))
	assert.Equal(t, []feed.Vote{first}, contract.Must(s.VotesBy(ctx, page.Query{Owner: "voter", After: second.Position, Limit: 9}))(t))

	require.NoError(t, s.EraseVotes(ctx, "voter"))
	assert.Equal(t, map[id.ID]feed.Turnout{post: {Voters: map[feed.Choices]int{0b01: 40}}}, turnouts())
	require.NoError(t, s.ErasePosts(ctx, []id.ID{post}))
	assert.Empty(t, turnouts())
}

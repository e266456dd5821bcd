package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/subgraphs/social"
)

// RunRecount checks that a recount undoes spoil, which makes the counts of the accounts b and d wrong.
func RunRecount(t *testing.T, store Store, spoil func()) {
	ctx, g := t.Context(), graph{store, id.NewSource(time.Now)}
	accounts := []id.ID{"a", "b", "c", "d"}
	for _, ends := range [][2]id.ID{{"a", "b"}, {"c", "b"}, {"b", "d"}} {
		g.follow(t, ends[0], ends[1])
	}
	g.request(t, "d", "b")
	right := contract.Must(g.Counts(ctx, accounts))(t)
	spoil()

	first, mended, err := g.Recount(ctx, "", 3)
	assert.NoError(t, err)
	assert.Equal(t, accounts[:3], first)
	assert.Equal(t, 1, mended)

	service, checked := social.New(social.Deps{Store: store}), 0
	assert.Equal(t, 1, contract.Must(service.Recount(ctx, func(n int) { checked += n }))(t))
	assert.Equal(t, len(accounts), checked)
	assert.Equal(t, right, contract.Must(g.Counts(ctx, accounts))(t))
	assert.Zero(t, contract.Must(service.Recount(ctx, func(int) {}))(t))
}

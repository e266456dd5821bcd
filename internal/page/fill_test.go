package page_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

const numbers page.List = "numbers"

// shelf is a list of the numbers below its length, of which some are visible.
type shelf struct {
	length  int
	visible func(int) bool
	calls   int
}

func (s *shelf) source(_ context.Context, queries []page.Query) ([][]page.Entry, error) {
	s.calls++
	lists := make([][]page.Entry, len(queries))
	for i, q := range queries {
		for n := 0; n < s.length && len(lists[i]) < q.Limit; n++ {
			if position := fmt.Sprintf("%06d", n); position > q.After {
				lists[i] = append(lists[i], page.Entry{Position: position, ID: id.ID(position)})
			}
		}
	}
	return lists, nil
}

func (s *shelf) read(_ context.Context, ids []id.ID) (map[id.ID]int, error) {
	found := map[id.ID]int{}
	for _, i := range ids {
		var n int
		if _, err := fmt.Sscanf(string(i), "%d", &n); err == nil && s.visible(n) {
			found[i] = n
		}
	}
	return found, nil
}

func (s *shelf) pages(t *testing.T, size int) (pages [][]int) {
	var after *string
	for {
		request, err := numbers.Request(&size, after)
		require.NoError(t, err)
		p, err := page.Fill(t.Context(), "owner", request, s.source, page.ByID(s.read))
		require.NoError(t, err)
		assert.Equal(t, after != nil, p.Info.HasPreviousPage)
		pages = append(pages, p.Nodes())
		if !p.Info.HasNextPage {
			return pages
		}
		after = p.Info.EndCursor
	}
}

func TestPagesAreFullAndHoldEachVisibleEntryOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		size, share := 1+random.IntN(30), random.Float64()
		s := &shelf{length: random.IntN(200)}
		shown, want := map[int]bool{}, []int{}
		for n := range s.length {
			if shown[n] = random.Float64() < share; shown[n] {
				want = append(want, n)
			}
		}
		s.visible = func(n int) bool { return shown[n] }

		pages, got := s.pages(t, size), []int{}
		for _, p := range pages {
			got = append(got, p...)
		}

		require.Equal(t, want, got)
		require.Len(t, pages, max(1, (len(want)+size-1)/size), "only the last page is short, and it is not empty")
	}
}

func TestALongHiddenRunGivesAShortPageWhoseCursorAdvances(t *testing.T) {
	s := &shelf{length: 6001, visible: func(n int) bool { return n%6000 == 0 }}
	assert.Equal(t, [][]int{{0}, {6000}}, s.pages(t, 5))
}

func TestManyListsCostOneCall(t *testing.T) {
	s := &shelf{length: 50, visible: func(int) bool { return true }}
	pages, err := page.FillEach(t.Context(), []id.ID{"a", "b", "c"}, page.Request{List: numbers, Size: 2}, s.source, page.ByID(s.read))
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1}, pages["c"].Nodes())
	assert.Equal(t, 1, s.calls)
}

func TestBadArgumentsNameTheField(t *testing.T) {
	for name, c := range map[string]struct {
		first *int
		after *string
		code  fault.Code
		field string
	}{
		"negative size":         {first: new(-1), code: fault.BadUserInput, field: "first"},
		"oversized page":        {first: new(101), code: fault.LimitExceeded, field: "first"},
		"made-up cursor":        {after: new("page 2"), code: fault.BadUserInput, field: "after"},
		"another list's cursor": {after: new(page.List("other").Cursor("1")), code: fault.BadUserInput, field: "after"},
	} {
		_, err := numbers.Request(c.first, c.after)
		require.Error(t, err, name)
		assert.Equal(t, c.code, fault.Public(err).Code, name)
		assert.Equal(t, c.field, fault.Public(err).Field, name)
	}
}

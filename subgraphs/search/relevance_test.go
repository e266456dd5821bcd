package search_test

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
)

const found page.List = "found"

func TestTheBestMatchComesFirst(t *testing.T) {
	s := newSite(t)
	want := []id.ID{
		s.post("night train, night train"),
		s.post("the night train"),
		s.post("by #train all night", "train"),
		s.post("by train all night"),
		s.post("a train that was late, and a story that goes on and on until well into the night"),
	}
	want = slices.Insert(want, 3, s.post("by train at night")) // Of equals, the newer.
	assert.Equal(t, want, s.all(s.best, "night train", 2))
}

func TestPagesByRelevanceHoldStillWhilePostsComeAndGo(t *testing.T) {
	s, random := newSite(t), rand.New(rand.NewPCG(1, 1))
	for range 1300 {
		s.now = s.now.Add(time.Second)
		s.hidden[s.write(strings.Repeat("news ", 1+random.IntN(3))+strings.Repeat("more ", random.IntN(20)))] = random.IntN(10) == 0
	}
	require.NoError(t, s.Reindex(t.Context(), func(int) {}))
	want := s.all(s.best, "news", 100)
	require.ElementsMatch(t, s.all(s.newest, "news", 100), want)

	var got []id.ID
	for after, more := (*string)(nil), true; more; {
		next := contract.Must(s.best(t.Context(), s.viewer, "news", contract.Must(found.Request(new(90), after))(t)))(t)
		got, after, more = append(got, next.Nodes()...), next.Info.EndCursor, next.Info.HasNextPage
		s.post("news news news news")
		s.hidden[got[len(got)-1]], s.hidden[got[len(got)-2]] = true, true
	}
	assert.Equal(t, want, got)
}

func TestACursorPastHiddenMatchesDoesNotNameThem(t *testing.T) {
	s := newSite(t)
	oldest := s.write("secret")
	for range 8000 {
		s.now = s.now.Add(time.Second)
		s.hidden[s.write("secret")] = true
	}
	require.NoError(t, s.Reindex(t.Context(), func(int) {}))

	for _, find := range []finder{s.newest, s.best} {
		var got []id.ID
		var cursors []string
		for after, more := (*string)(nil), true; more; {
			next := contract.Must(find(t.Context(), s.viewer, "secret", contract.Must(found.Request(new(5), after))(t)))(t)
			got, after, more = append(got, next.Nodes()...), next.Info.EndCursor, next.Info.HasNextPage
			cursors = append(cursors, string(contract.Must(base64.RawURLEncoding.DecodeString(*after))(t)))
		}
		assert.Equal(t, []id.ID{oldest}, got)
		require.Greater(t, len(cursors), 1)
		assert.NotContains(t, cursors[0], "pst_")

		_, err := find(t.Context(), s.viewer, "secret", page.Request{List: found, Size: 1, After: strings.TrimPrefix(cursors[0], "1:found:") + "A"})
		assert.True(t, fault.Is(err, fault.BadUserInput), "got %v", err)
	}
}

package feed

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"tidings/internal/id"
)

func TestEverySignalRaisesAScoreAndAgeLowersIt(t *testing.T) {
	raises := map[string]func(*Signals){
		"likes": func(s *Signals) { s.Likes++ }, "reposts": func(s *Signals) { s.Reposts++ }, "replies": func(s *Signals) { s.Replies++ },
		"author": func(s *Signals) { s.AuthorAffinity++ }, "tag": func(s *Signals) { s.TagAffinity++ }, "endorsements": func(s *Signals) { s.Endorsements++ },
		"following": func(s *Signals) { s.FollowsAuthor = true }, "followed tag": func(s *Signals) { s.FollowsTag = true },
		"youth": func(s *Signals) { s.Age -= time.Minute },
	}
	rapid.Check(t, func(t *rapid.T) {
		count, affinity := rapid.IntRange(0, 10_000_000), rapid.Float64Range(0, 1000)
		s := Signals{
			Age:   time.Duration(rapid.IntRange(1, 20*365*24*60).Draw(t, "minutes")) * time.Minute,
			Likes: count.Draw(t, "likes"), Reposts: count.Draw(t, "reposts"), Replies: count.Draw(t, "replies"),
			AuthorAffinity: affinity.Draw(t, "author"), TagAffinity: affinity.Draw(t, "tag"), Endorsements: rapid.IntRange(0, 100).Draw(t, "endorsements"),
		}
		require.True(t, Score(s) > 0 && !math.IsInf(Score(s), 0))
		for name, raise := range raises {
			raised := s
			raise(&raised)
			require.Greater(t, Score(raised), Score(s), name)
		}
	})
}

func TestNoSignalSwampsTheOthers(t *testing.T) {
	followed := Score(Signals{FollowsAuthor: true})
	assert.Greater(t, followed, Score(Signals{Age: 24 * time.Hour, Likes: 1_000_000}))
	assert.Greater(t, Score(Signals{Age: time.Hour, Likes: 100}), Score(Signals{}))
	assert.Greater(t, Score(Signals{Age: 3 * time.Hour, FollowsAuthor: true}), Score(Signals{}))
	assert.Greater(t, Score(Signals{Likes: 10})-Score(Signals{}), Score(Signals{Likes: 20})-Score(Signals{Likes: 10}))
	assert.Equal(t, followed, Score(Signals{Age: -7 * time.Hour, FollowsAuthor: true}), "a clock that is ahead gains nothing")
}

// rankedAuthors ranks a post for each letter, which is its author, by likes alone. Those not given fall from 1,000.
func rankedAuthors(authors string, likes ...int) string {
	var candidates []candidate
	for i, author := range authors {
		c := candidate{Pick{PostID: id.ID(fmt.Sprint(i)), AuthorID: id.ID(author)}, Signals{Likes: 1000 - i}}
		if i < len(likes) {
			c.Likes = likes[i]
		}
		candidates = append(candidates, c)
	}
	var ranked strings.Builder
	for _, pick := range spaced(nil, byScore(candidates, func(s Signals) float64 { return float64(s.Likes) })) {
		ranked.WriteString(string(pick.AuthorID))
	}
	return ranked.String()
}

func TestAuthorsTakeTurns(t *testing.T) {
	assert.Equal(t, "abcdeaba", rankedAuthors("aaabbcde"), "among equals, each has a post before any has two")
	assert.Equal(t, "abcdaea", rankedAuthors("aaabcde", 9000, 9000, 9000), "a favourite comes back sooner, but after a gap")
	assert.Equal(t, "abaa", rankedAuthors("aaab", 9000, 9000, 9000), "nothing is dropped for want of others")
}

func TestARankingIsBoundedAndHasEachPostOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		picks := make([]Pick, rapid.IntRange(0, rankingLength+50).Draw(t, "posts"))
		for i := range picks {
			picks[i] = Pick{PostID: id.ID(fmt.Sprint(i)), AuthorID: rapid.SampledFrom([]id.ID{"a", "b", "c", "d", "e"}).Draw(t, "author")}
		}
		ranking := spaced(nil, picks)
		require.Len(t, pickedPosts(ranking), min(len(picks), rankingLength))
		for i, pick := range ranking {
			require.Equal(t, i, pick.Rank)
			if i > 0 && pick.AuthorID == ranking[i-1].AuthorID {
				require.False(t, slices.ContainsFunc(ranking[i:], func(later Pick) bool { return later.AuthorID != pick.AuthorID }), "another author was waiting")
			}
		}
	})
}

package feed

import (
	"math"
	"time"
)

// Signals is what is known of one post for one reader.
type Signals struct {
	Age                     time.Duration
	Likes, Reposts, Replies int

	FollowsAuthor, FollowsTag bool
	// These sum the reader's recent acts on the author's posts, and on those with the post's most
	// familiar hashtag. A like counts 1, and a repost, a reply or a post of their own 2.
	AuthorAffinity, TagAffinity float64
	// Endorsements is how many of the reader's followees are known to have liked or reposted it.
	Endorsements int
}

// Scorer says how much a reader wants a post. It is pure, and never negative. Only ratios matter.
type Scorer func(Signals) float64

// Score is the standard Scorer: affinity times engagement times freshness. Counts have diminishing
// returns, so that a day takes even a stranger's most liked post below a followee's new one.
func Score(s Signals) float64 {
	affinity := 1 + math.Log1p(s.AuthorAffinity) + math.Log1p(s.TagAffinity)/2 + math.Log1p(float64(s.Endorsements))
	if s.FollowsAuthor {
		affinity += 2
	}
	if s.FollowsTag {
		affinity++
	}
	engagement := 1 + math.Log1p(float64(s.Likes+2*s.Reposts+2*s.Replies))/3
	freshness := math.Pow(1+max(s.Age, 0).Hours()/6, -1.5)
	return affinity * engagement * freshness
}

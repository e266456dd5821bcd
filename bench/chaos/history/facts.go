package history

import (
	"math"
	"slices"
	"time"
)

// Property is what a Fact is about.
type Property string

// The properties. Those of one post or account leave By at 0.
const (
	Published Property = "published"
	Deleted   Property = "deleted"
	Version   Property = "version"
	Earlier   Property = "earlier versions"
	Bio       Property = "bio"
	Liked     Property = "liked"
	Reposted  Property = "reposted"
	Followed  Property = "followed"
	Blocked   Property = "blocked"
)

// Fact is one value of the site's, which is 0 until it is written. True is 1.
type Fact struct {
	Property Property
	Of, By   int
}

// Effects returns the values that the write sets.
func (w Write) Effects() map[Fact]int {
	own := func(p Property) Fact { return Fact{p, w.Target, 0} }
	acted := func(p Property) Fact { return Fact{p, w.Target, w.Actor} }
	return map[Verb]map[Fact]int{
		Publish:    {own(Published): 1},
		Edit:       {own(Version): w.Version, own(Earlier): w.Version},
		Delete:     {own(Deleted): 1},
		Describe:   {own(Bio): w.Version},
		Like:       {acted(Liked): 1},
		Unlike:     {acted(Liked): 0},
		Repost:     {acted(Reposted): 1},
		UndoRepost: {acted(Reposted): 0},
		Follow:     {acted(Followed): 1},
		Unfollow:   {acted(Followed): 0},
		Block:      {acted(Blocked): 1, acted(Followed): 0, {Followed, w.Actor, w.Target}: 0},
		Unblock:    {acted(Blocked): 0},
	}[w.Verb]
}

// assignment is a value that was given to a fact at one moment between start and end or, unless it is certain, never.
type assignment struct {
	value      int
	start, end time.Duration
	certain    bool
}

type assignments map[Fact][]assignment

func assignmentsOf(attempts []Attempt) assignments {
	acknowledged := map[int]time.Duration{}
	for _, a := range attempts {
		if a.Outcome == Acknowledged {
			acknowledged[a.Step] = a.End
		}
	}
	all := assignments{}
	for _, a := range attempts {
		if a.Outcome == Refused {
			continue
		}
		// A paused process may apply an attempt long after its client gave up, unless an idempotency key is spent by then.
		end, found := acknowledged[a.Step]
		if !found || a.Outcome != Acknowledged && a.Verb != Edit {
			end = math.MaxInt64
		}
		for fact, value := range a.Effects() {
			all[fact] = append(all[fact], assignment{value, a.Start, end, a.Outcome == Acknowledged})
		}
	}
	return all
}

// possible returns the values that a fact may have had at some moment of a span of time.
func (all assignments) possible(fact Fact, from, to time.Duration) []int {
	settled := time.Duration(-1) // Whatever had ended before this has been overwritten.
	for _, a := range all[fact] {
		if a.certain && a.end <= from {
			settled = max(settled, a.start)
		}
	}
	var values []int
	if settled < 0 {
		values = append(values, 0)
	}
	for _, a := range all[fact] {
		if a.start <= to && a.end >= settled {
			values = append(values, a.value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

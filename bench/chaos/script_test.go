package chaos

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"tidings/bench/chaos/history"
)

const (
	accounts = 8
	// steady takes no part in turns after the opening, so nothing heals its stream, and nothing excuses a GAP.
	steady = 1
	// opening is the number of steps that give every account some follows and posts, before any fault.
	opening = 5 * accounts
	// mostEntries keeps an account's posts and reposts within what a follow replays on a stream.
	mostEntries = 100
)

// step is one thing that a client does: a write, a read, or both.
type step struct {
	history.Write
	draft history.Draft
	// With a write, the read is of a post that it hides, and is made before and after.
	surface         history.Surface
	viewer, subject int
	// after are the earlier steps that must have ended.
	after []int
}

// script is a round's steps. They depend on the seed alone, so it goes by what it intends and not by any answer.
type script struct {
	random    *rand.Rand
	steps     []step
	drafts    []history.Draft // Post N is at N-1.
	made      []int           // The step of each.
	intended  map[history.Fact]int
	latest    map[history.Fact]int // The last step in each lane, within which steps take turns.
	reactions map[history.Property][]history.Fact
	entries   [accounts + 1]int
}

func newScript(random *rand.Rand, length int) []step {
	s := &script{random: random, intended: map[history.Fact]int{}, latest: map[history.Fact]int{}, reactions: map[history.Property][]history.Fact{}}
	for a := 1; a <= accounts; a++ {
		for _, ahead := range []int{0, 1, 3} {
			s.relate(history.Follow, a, (a+ahead)%accounts+1)
		}
	}
	for n := 0; len(s.steps) < opening; n++ {
		s.publish(history.Draft{Author: n%accounts + 1, FollowersOnly: n%3 == 0})
	}
	for len(s.steps) < length {
		s.next()
	}
	return s.steps
}

// next adds a step, unless the one that it draws makes no sense.
func (s *script) next() {
	actor := 1 + s.random.IntN(accounts)
	other := (actor+s.random.IntN(accounts-1))%accounts + 1
	post := len(s.drafts) - s.random.IntN(2*accounts) // Recent posts are contended, and are in the caches.
	draft, stands := s.drafts[post-1], s.intended[history.Fact{Property: history.Deleted, Of: post}] == 0
	switch roll := s.random.IntN(100); {
	case roll < 45:
		s.read(actor, other, post)
	case roll < 57:
		s.publish(history.Draft{Author: actor, FollowersOnly: s.random.IntN(3) == 0, Photo: s.random.IntN(5) == 0})
	case roll < 61:
		s.publish(history.Draft{Author: actor, ReplyTo: post})
	case roll < 65 && stands:
		s.revise(history.Edit, history.Fact{Property: history.Version, Of: post}, draft.Author, s.made[post-1])
	case roll < 69 && stands:
		s.intended[history.Fact{Property: history.Deleted, Of: post}] = 1
		remove := step{Write: history.Write{Verb: history.Delete, Actor: draft.Author, Target: post}}
		s.add(s.witnessed(remove, actor, post), history.Fact{Property: history.Version, Of: post})
	case roll < 83:
		s.react(history.Like, history.Unlike, history.Fact{Property: history.Liked, Of: post, By: actor})
	case roll < 88 && !draft.FollowersOnly && draft.Author != actor && s.entries[actor] < mostEntries:
		s.entries[actor]++
		s.react(history.Repost, history.UndoRepost, history.Fact{Property: history.Reposted, Of: post, By: actor})
	case roll < 90:
		s.revise(history.Describe, history.Fact{Property: history.Bio, Of: actor}, actor)
	case actor != steady && other != steady:
		s.turn(actor, other)
	}
}

func (s *script) add(next step, lane history.Fact) {
	if before, used := s.latest[lane]; used {
		next.after = append(next.after, before)
	}
	s.latest[lane] = len(s.steps)
	s.steps = append(s.steps, next)
}

func (s *script) read(viewer, other, post int) {
	surfaces := []history.Surface{
		history.Home, history.Home, history.Home, history.OnePost, history.OnePost, history.Profile, history.Search, history.Inbox, history.Account,
	}
	next := step{surface: surfaces[s.random.IntN(len(surfaces))], viewer: viewer, subject: other}
	if next.surface == history.OnePost {
		next.subject, next.after = post, []int{s.made[post-1]}
	}
	s.steps = append(s.steps, next)
}

func (s *script) publish(draft history.Draft) {
	if s.entries[draft.Author]++; s.entries[draft.Author] > mostEntries {
		return
	}
	s.drafts, s.made = append(s.drafts, draft), append(s.made, len(s.steps))
	next := step{Write: history.Write{Verb: history.Publish, Actor: draft.Author, Target: len(s.drafts)}, draft: draft}
	if draft.ReplyTo != 0 {
		next.after = []int{s.made[draft.ReplyTo-1]}
	}
	s.steps = append(s.steps, next)
}

func (s *script) revise(verb history.Verb, fact history.Fact, actor int, after ...int) {
	s.intended[fact]++
	s.add(step{Write: history.Write{Verb: verb, Actor: actor, Target: fact.Of, Version: s.intended[fact]}, after: after}, fact)
}

func (s *script) react(do, undo history.Verb, fact history.Fact) {
	if earlier := s.reactions[fact.Property]; len(earlier) > 0 && s.random.IntN(3) == 0 {
		fact = earlier[len(earlier)-1-s.random.IntN(min(len(earlier), 4))] // Someone changes their mind.
	}
	s.reactions[fact.Property] = append(s.reactions[fact.Property], fact)
	verb := []history.Verb{do, undo}[s.intended[fact]]
	s.intended[fact] ^= 1
	s.add(step{Write: history.Write{Verb: verb, Actor: fact.By, Target: fact.Of}, after: []int{s.made[fact.Of-1]}}, fact)
}

// turn changes how two accounts stand.
func (s *script) turn(actor, other int) {
	switch {
	case s.intended[history.Fact{Property: history.Blocked, Of: other, By: actor}] == 1:
		s.relate(history.Unblock, actor, other)
	case s.intended[history.Fact{Property: history.Blocked, Of: actor, By: other}] == 1:
		s.relate(history.Unblock, other, actor)
	case s.random.IntN(4) == 0:
		s.relate(history.Block, actor, other)
	case s.intended[history.Fact{Property: history.Followed, Of: other, By: actor}] == 1:
		s.relate(history.Unfollow, actor, other)
	default:
		s.relate(history.Follow, actor, other)
	}
}

func (s *script) relate(verb history.Verb, actor, other int) {
	next := step{Write: history.Write{Verb: verb, Actor: actor, Target: other}}
	maps.Copy(s.intended, next.Effects())
	for post, draft := range slices.Backward(s.drafts) {
		if draft.ReplyTo == 0 && verb == history.Block && draft.Author == actor {
			next = s.witnessed(next, other, post+1)
			break
		} else if verb == history.Unfollow && draft.Author == other && draft.FollowersOnly {
			next = s.witnessed(next, actor, post+1)
			break
		}
	}
	s.add(next, history.Fact{Property: history.Followed, Of: min(actor, other), By: max(actor, other)})
}

func (s *script) witnessed(next step, viewer, post int) step {
	next.surface, next.viewer, next.subject, next.after = history.OnePost, viewer, post, []int{s.made[post-1]}
	return next
}

func TestASeedFixesTheStepsAndTheyHaveEveryVerb(t *testing.T) {
	steps := newScript(seeded(7, "kill-feed"), 500)
	assert.Equal(t, steps, newScript(seeded(7, "kill-feed"), 500))
	assert.NotEqual(t, steps, newScript(seeded(8, "kill-feed"), 500))
	assert.NotEqual(t, steps, newScript(seeded(7, "kill-worker"), 500))
	verbs := map[history.Verb]bool{}
	for n, s := range steps {
		verbs[s.Verb] = true
		assert.False(t, slices.ContainsFunc(s.after, func(before int) bool { return before >= n }), "step %d waits for a later one", n)
	}
	assert.Len(t, verbs, 12+1, "with the reads, which have none")
}

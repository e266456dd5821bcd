package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"tidings/internal/testrig"
)

func modelTags() []string  { return []string{"hills", "tides", "東京"} }
func modelWords() []string { return []string{"rain", "snow", "wind", "mist", "hail", "sun"} }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (m *community) anyone() *member { return pick(m.random, m.members) }

func newCommunity(site *testrig.Site, random *rand.Rand, size int) *community {
	m := &community{site: site, random: random}
	for i := range size {
		c := site.SignUp(fmt.Sprint("account", i))
		m.members = append(m.members, &member{
			Client: c, list: c.Do(`mutation { createList(name: "near") { list { id } } }`).Get("createList.list.id").Str,
			follows: map[*member]bool{}, asked: map[*member]bool{}, blocks: map[*member]bool{}, onList: map[*member]bool{},
			mutes: map[*member]modelMute{}, tags: map[string]bool{}, words: map[string]bool{},
		})
	}
	for range 3 * size {
		m.relate(m.anyone(), m.anyone())
	}
	m.publish(m.anyone(), m.anyone(), nil)
	return m
}

func (a *member) mutate(format string, args ...any) {
	a.Do("mutation { " + fmt.Sprintf(format, args...) + " { __typename } }")
}

// step does one thing at random, if the rules allow it.
func (m *community) step() {
	a, b, p := m.anyone(), m.anyone(), m.posts[max(0, len(m.posts)-1-m.random.IntN(10))]
	switch roll := m.random.IntN(26); {
	case roll < 5:
		m.relate(a, b)
	case roll < 7:
		m.mute(a, b)
	case roll < 9:
		m.prefer(a)
	case roll < 11:
		m.enlist(a, b)
	case roll < 16:
		m.toggleRepost(a, p)
	case roll == 16:
		p.author.Delete(p.id)
		p.deleted = true
	case roll < 19:
		m.edit(p)
	case roll < 21 && m.sees(a, p):
		m.publish(a, b, p)
	default:
		m.publish(a, b, nil)
	}
}

func (m *community) relate(a, b *member) {
	switch roll := m.random.IntN(12); {
	case a == b:
	case a.blocks[b]:
		a.mutate("unblock(userId: %q)", b.ID)
		delete(a.blocks, b)
	case roll == 0:
		a.mutate("block(userId: %q)", b.ID)
		a.blocks[b], a.follows[b], b.follows[a], a.asked[b], b.asked[a] = true, false, false, false, false
	case severed(a, b):
	case roll < 3:
		a.mutate("unfollow(userId: %q)", b.ID)
		a.follows[b], a.asked[b] = false, false
	case roll == 3:
		b.mutate("removeFollower(userId: %q)", a.ID)
		a.follows[b] = false
	case a.asked[b]:
		b.mutate("acceptFollowRequest(userId: %q)", a.ID)
		a.follows[b], a.asked[b] = true, false
	case !a.follows[b]:
		a.mutate("follow(userId: %q)", b.ID)
		a.follows[b], a.asked[b] = !b.private, b.private
	}
}

func (m *community) mute(a, b *member) {
	switch _, muted := a.mutes[b]; {
	case a == b || severed(a, b):
	case muted:
		a.mutate("unmute(userId: %q)", b.ID)
		delete(a.mutes, b)
	default:
		mute := modelMute{repostsOnly: m.random.IntN(2) == 0, lastHour: m.hour + m.random.IntN(5)}
		until := time.Now().Add(time.Duration(mute.lastHour)*time.Hour + 40*time.Minute)
		a.mutate("mute(userId: %q, repostsOnly: %t, until: %q)", b.ID, mute.repostsOnly, until.Format(time.RFC3339))
		a.mutes[b] = mute
	}
}

// prefer switches a followed tag, a muted word or the account's privacy.
func (m *community) prefer(a *member) {
	undo := map[bool]string{true: "un"}
	switch roll := m.random.IntN(6); {
	case roll < 3:
		tag := pick(m.random, modelTags())
		a.mutate("%sfollowTag(tag: %q)", undo[a.tags[tag]], tag)
		a.tags[tag] = !a.tags[tag]
	case roll < 5:
		word := pick(m.random, modelWords()[:2])
		a.mutate("%smuteWord(word: %q)", undo[a.words[word]], word)
		a.words[word] = !a.words[word]
	default:
		a.private = !a.private
		a.mutate("updateProfile(input: {private: %t})", a.private)
		m.site.Settle()
		for _, other := range m.members {
			if other.asked[a] && !a.private {
				other.follows[a], other.asked[a] = true, false
			}
		}
	}
}

func (m *community) enlist(a, b *member) {
	if a.onList[b] && m.random.IntN(2) == 0 {
		a.mutate("removeFromList(listId: %q, userId: %q)", a.list, b.ID)
		delete(a.onList, b)
	} else if a != b && !severed(a, b) {
		a.mutate("addToList(listId: %q, userId: %q)", a.list, b.ID)
		a.onList[b] = true
	}
}

// reword gives a post another tag and word, and returns its text.
func (m *community) reword(p *modelPost) string {
	p.tag, p.word = pick(m.random, append(modelTags(), "other")), pick(m.random, modelWords())
	return fmt.Sprintf("%s for @%s #%s", p.word, p.mentioned.Handle, p.tag)
}

func (m *community) publish(author, mentioned *member, parent *modelPost) {
	p := &modelPost{author: author, mentioned: mentioned, parent: parent}
	p.visibility = pick(m.random, []string{"PUBLIC", "PUBLIC", "PUBLIC", "PUBLIC", "FOLLOWERS", "MENTIONED", "LIST"})
	input := vars{"visibility": p.visibility}
	if parent != nil {
		input["replyToId"] = parent.id
	}
	if p.visibility == "LIST" {
		input["listId"] = author.list
	}
	if p.visibility == "PUBLIC" && author.private {
		p.visibility = "FOLLOWERS"
	}
	p.id = author.Post(m.reword(p), input)
	m.posts, m.history = append(m.posts, p), append(m.history, modelAct{post: p})
}

func (m *community) edit(p *modelPost) {
	if !p.deleted {
		p.author.mutate("editPost(input: {id: %q, text: %q})", p.id, m.reword(p))
	}
}

func (m *community) toggleRepost(reposter *member, p *modelPost) {
	if at := slices.Index(m.history, modelAct{p, reposter}); at >= 0 {
		reposter.mutate("undoRepost(postId: %q)", p.id)
		m.history = slices.Delete(m.history, at, at+1)
	} else if p.visibility == "PUBLIC" && !p.author.private && m.sees(reposter, p) {
		reposter.mutate("repost(postId: %q)", p.id)
		m.history = append(m.history, modelAct{p, reposter})
	}
}

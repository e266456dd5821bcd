package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

// community is the reference for home feeds: plain facts, and a feed worked out from all of them.
type community struct {
	follows, blocks map[[2]*testrig.Client]bool
	posts           []*modelPost
	history         []modelAct // Posts, and the reposts that stand, oldest first.
}

type modelPost struct {
	id, visibility    string
	author, mentioned *testrig.Client
	parent            *modelPost
	deleted           bool
}

type modelAct struct {
	post     *modelPost
	reposter *testrig.Client
}

func (m *community) following(a, b *testrig.Client) bool { return m.follows[[2]*testrig.Client{a, b}] }

func (m *community) severed(a, b *testrig.Client) bool {
	return m.blocks[[2]*testrig.Client{a, b}] || m.blocks[[2]*testrig.Client{b, a}]
}

func (m *community) sees(viewer *testrig.Client, p *modelPost) bool {
	return !p.deleted && !m.severed(viewer, p.author) && (viewer == p.author || viewer == p.mentioned ||
		p.visibility == "PUBLIC" || p.visibility == "FOLLOWERS" && m.following(viewer, p.author))
}

func (m *community) feed(reader *testrig.Client) []string {
	items, placed := []string{}, map[*modelPost]bool{}
	for _, act := range slices.Backward(m.history) {
		p := act.post
		switch {
		case placed[p] || !m.sees(reader, p):
		case act.reposter != nil:
			if placed[p] = m.following(reader, act.reposter); placed[p] {
				items = append(items, p.id+act.reposter.ID)
			}
		case p.author == reader,
			m.following(reader, p.author) && (p.parent == nil || p.parent.author == reader || m.following(reader, p.parent.author)):
			items = append(items, p.id)
		}
	}
	return items
}

// relate has a follow, unfollow, block or unblock b, if the rules allow it.
func (m *community) relate(random *rand.Rand, a, b *testrig.Client) {
	edge := [2]*testrig.Client{a, b}
	switch roll := random.IntN(8); {
	case a == b:
	case m.blocks[edge]:
		a.Do(testrig.ToAccount("unblock", b.ID))
		delete(m.blocks, edge)
	case roll == 0:
		a.Do(testrig.ToAccount("block", b.ID))
		m.blocks[edge], m.follows[edge], m.follows[[2]*testrig.Client{b, a}] = true, false, false
	case m.severed(a, b):
	case roll == 1:
		a.Do(testrig.ToAccount("unfollow", b.ID))
		delete(m.follows, edge)
	default:
		a.Follow(b)
		m.follows[edge] = true
	}
}

func (m *community) publish(random *rand.Rand, author, mentioned *testrig.Client, parent *modelPost) {
	p := &modelPost{author: author, mentioned: mentioned, parent: parent}
	p.visibility = []string{"PUBLIC", "PUBLIC", "PUBLIC", "FOLLOWERS", "MENTIONED"}[random.IntN(5)]
	input := vars{"visibility": p.visibility}
	if parent != nil {
		input["replyToId"] = parent.id
	}
	p.id = author.Post("for @"+mentioned.Handle, input)
	m.posts, m.history = append(m.posts, p), append(m.history, modelAct{post: p})
}

func (m *community) toggleRepost(reposter *testrig.Client, p *modelPost) {
	if at := slices.Index(m.history, modelAct{p, reposter}); at >= 0 {
		reposter.Do(testrig.ToPost("undoRepost", p.id))
		m.history = slices.Delete(m.history, at, at+1)
	} else if p.visibility == "PUBLIC" && m.sees(reposter, p) {
		reposter.Do(testrig.ToPost("repost", p.id))
		m.history = append(m.history, modelAct{p, reposter})
	}
}

func (m *community) step(random *rand.Rand, a, b *testrig.Client) {
	p := m.posts[max(0, len(m.posts)-1-random.IntN(8))]
	switch roll := random.IntN(12); {
	case roll < 4:
		m.relate(random, a, b)
	case roll < 8:
		m.toggleRepost(a, p)
	case roll == 8:
		p.author.Delete(p.id)
		p.deleted = true
	case roll == 9 && m.sees(a, p):
		m.publish(random, a, b, p)
	default:
		m.publish(random, a, b, nil)
	}
}

func TestFeedsEqualTheModel(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t, "--feed-push-limit=2", "--feed-timeline-length=6")
	var accounts []*testrig.Client
	for i := range 5 {
		accounts = append(accounts, site.SignUp(fmt.Sprint("account", i)))
	}
	random := rand.New(rand.NewPCG(1, 2))
	anyone := func() *testrig.Client { return accounts[random.IntN(len(accounts))] }
	m := &community{follows: map[[2]*testrig.Client]bool{}, blocks: map[[2]*testrig.Client]bool{}}
	m.publish(random, anyone(), anyone(), nil)

	for round := range 10 {
		for range 18 {
			m.step(random, anyone(), anyone())
		}
		site.Settle()
		for _, reader := range accounts {
			items := []string{}
			for _, item := range reader.Feed(2+random.IntN(round+2), "post { id } repostedBy { id }") {
				items = append(items, item.Get("post.id").Str+item.Get("repostedBy.id").Str)
			}
			require.Equal(t, m.feed(reader), items, "%s in round %d", reader.Handle, round)
		}
	}
}

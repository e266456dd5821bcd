package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

// community is the reference for feeds: plain facts, and each feed worked out from all of them.
type community struct {
	site    *testrig.Site
	random  *rand.Rand
	members []*member
	posts   []*modelPost
	history []modelAct // Posts, and the reposts that stand, oldest first.
	hour    int        // Of the site's clock.
}

type member struct {
	*testrig.Client
	private                        bool
	follows, asked, blocks, onList map[*member]bool
	mutes                          map[*member]modelMute
	tags, words                    map[string]bool
	list                           string
}

type modelMute struct {
	repostsOnly bool
	lastHour    int
}

type modelPost struct {
	id, visibility, tag, word string
	author, mentioned         *member
	parent                    *modelPost
	deleted                   bool
}

type modelAct struct {
	post     *modelPost
	reposter *member
}

func severed(a, b *member) bool { return a.blocks[b] || b.blocks[a] }

func (m *community) sees(viewer *member, p *modelPost) bool {
	return !p.deleted && !severed(viewer, p.author) && (viewer == p.author || viewer == p.mentioned ||
		p.visibility == "PUBLIC" && !p.author.private ||
		(p.visibility == "PUBLIC" || p.visibility == "FOLLOWERS") && viewer.follows[p.author] ||
		p.visibility == "LIST" && p.author.onList[viewer])
}

// modelFeed is what one feed is made of.
type modelFeed struct {
	opening  string
	unmuted  *member
	carries  func(*modelPost) bool
	reposter func(*member) bool
}

func (m *community) feeds(reader, other *member, tag string) []modelFeed {
	nobody := func(*member) bool { return false }
	open := func(a *member) bool { return !severed(reader, a) && (!a.private || a == reader || reader.follows[a]) }
	among := func(accounts func(*member) bool, p *modelPost) bool {
		return accounts(p.author) && (p.parent == nil || p.author == reader || p.parent.author == reader || accounts(p.parent.author))
	}
	listed := func(a *member) bool { return reader.onList[a] && !severed(reader, a) }
	feeds := []modelFeed{
		{"homeFeed(", nil, func(p *modelPost) bool {
			return among(func(a *member) bool { return a == reader || reader.follows[a] }, p) || p.visibility == "PUBLIC" && reader.tags[p.tag]
		}, func(a *member) bool { return reader.follows[a] }},
		{fmt.Sprintf("listFeed(listId: %q", reader.list), nil, func(p *modelPost) bool { return among(listed, p) }, func(a *member) bool { return listed(a) && open(a) }},
		{fmt.Sprintf("tagFeed(tag: %q", tag), nil, func(p *modelPost) bool { return p.visibility == "PUBLIC" && p.tag == tag }, nobody},
		{"publicFeed(", nil, func(p *modelPost) bool { return p.visibility == "PUBLIC" && p.parent == nil }, nobody},
		{fmt.Sprintf("profileFeed(userId: %q", other.ID), other, func(p *modelPost) bool {
			return p.author == other && (p.parent == nil || p.parent.author == other)
		}, func(a *member) bool { return a == other && open(a) }},
	}
	return feeds
}

func (m *community) items(reader *member, feed modelFeed) []string {
	muted := func(a *member, reposts bool) bool {
		mute, found := reader.mutes[a]
		return found && a != feed.unmuted && m.hour <= mute.lastHour && (reposts || !mute.repostsOnly)
	}
	items, placed := []string{}, map[*modelPost]bool{}
	for _, act := range slices.Backward(m.history) {
		switch p := act.post; {
		case placed[p] || !m.sees(reader, p):
		case p.author != reader && (muted(p.author, false) || p.parent != nil && muted(p.parent.author, false) || reader.words[p.word]):
		case act.reposter != nil:
			if placed[p] = feed.reposter(act.reposter) && !muted(act.reposter, true); placed[p] {
				items = append(items, p.id+act.reposter.ID)
			}
		case feed.carries(p):
			items = append(items, p.id)
		}
	}
	return items
}

func (m *community) check(t *testing.T, reader *member, feed modelFeed) (length int) {
	items := []string{}
	for _, item := range reader.FeedOf(feed.opening, 3+m.random.IntN(25), "post { id } repostedBy { id }") {
		items = append(items, item.Get("post.id").Str+item.Get("repostedBy.id").Str)
	}
	require.Equal(t, m.items(reader, feed), items, "%s) of %s in hour %d", feed.opening, reader.Handle, m.hour)
	return len(items)
}

// TIDINGS_TEST_SEED tries another history.
func TestFeedsEqualTheModel(t *testing.T) {
	t.Parallel()
	seed, _ := strconv.ParseUint(os.Getenv("TIDINGS_TEST_SEED"), 10, 64)
	// With six accounts, authors cross the limit both ways, and below it take up to three chunks.
	site := testrig.Start(t, "--feed-push-limit=3", "--feed-push-chunk=1", "--feed-timeline-length=8", "--auth-token-lifetime=1000h")
	m := newCommunity(site, rand.New(rand.NewPCG(seed, 2)), 6)

	var compared [5]int
	for range 14 {
		release := site.Hold("feed.chunks")
		for range 22 {
			m.step()
		}
		// Feeds are right while chunks wait, and again when those have been pushed out of order.
		site.Settle()
		reader := m.anyone()
		m.check(t, reader, m.feeds(reader, reader, "")[0])
		release()
		site.Repeat(m.random, 15)
		site.Settle()
		for _, reader := range m.members {
			feeds := m.feeds(reader, m.anyone(), pick(m.random, modelTags()))
			for _, kind := range []int{0, 1 + m.random.IntN(len(feeds)-1)} {
				compared[kind] += m.check(t, reader, feeds[kind])
			}
		}
		if m.random.IntN(4) == 0 {
			site.FlushTimelines()
		}
		site.Advance(time.Hour)
		m.hour++
	}
	require.NotContains(t, compared, 0, "a kind of feed was always empty")
}

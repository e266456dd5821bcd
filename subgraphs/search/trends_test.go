package search_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
	"tidings/subgraphs/search"
)

func (s *site) tag(author string, tags ...string) search.Post {
	return s.publish(author, search.Post{Hashtags: tags})
}

func (s *site) like(account string, post search.Post, version int64) {
	like := events.LikeChanged{PostID: post.ID, AuthorID: post.AuthorID, UserID: id.Of(id.User, account), Active: version%2 == 1}
	require.NoError(s.t, s.Consumers()[1].Handle(s.t.Context(), events.New(s.ids, like).At(version)))
}

func counts(tags []*search.Hashtag) string {
	var all []string
	for _, tag := range tags {
		all = append(all, fmt.Sprint(tag.Name, " ", tag.AccountCount))
	}
	return strings.Join(all, ", ")
}

// trends waits out the last count.
func (s *site) trends() string {
	s.now = s.now.Add(5 * time.Second)
	tags := contract.Must(s.TrendingTags(s.t.Context(), s.viewer, 10))(s.t)
	for _, trend := range contract.Must(s.TrendingPosts(s.t.Context(), s.viewer, 10))(s.t) {
		tags = append(tags, &search.Hashtag{Name: s.posts[trend.PostID].Text, AccountCount: trend.AccountCount})
	}
	return counts(tags)
}

func (s *site) tags(query string, limit int) string {
	return counts(contract.Must(s.FindHashtags(s.t.Context(), query, limit))(s.t))
}

func TestHashtagsAreFoundAsTheyAreTyped(t *testing.T) {
	s := newSite(t)
	s.tag("a", "GoLang", "go", "Café", "東京都")
	s.tag("b", "golang", "gopher", "cafe")
	s.tag("b", "GOLANG", "gopher", "café")
	s.tag("c", "gopher", "golang")

	assert.Equal(t, "go 1, GoLang 3, gopher 2", s.tags(" ＃Go", 10))
	assert.Equal(t, "go 1, GoLang 3", s.tags("go", 2))
	assert.Equal(t, "Café 2, cafe 1", s.tags("CAFE", 10), "each has a feed of its own")
	assert.Equal(t, "東京都 1", s.tags("東", 10))
	for _, query := range []string{"#", "lang", "*:*", "pst_"} {
		assert.Empty(t, s.tags(query, 10), query)
	}
}

func TestTrendsCountAccountsInASlidingWindow(t *testing.T) {
	s := newSite(t)
	old, fresh := s.publish("a", search.Post{Text: "old", Hashtags: []string{"morning"}}), s.publish("a", search.Post{Text: "fresh"})
	s.tag("b", "morning")
	s.like("b", old, 1)
	s.now = s.now.Add(40 * time.Minute)
	s.tag("c", "morning")
	for range 5 {
		s.tag("a", "again")
	}
	s.like("a", fresh, 1) // Its own author.
	s.like("b", fresh, 1)
	s.publish("b", search.Post{ReplyTo: search.Reference{PostID: fresh.ID, AuthorID: fresh.AuthorID}})
	s.publish("c", search.Post{Quote: search.Reference{PostID: fresh.ID, AuthorID: fresh.AuthorID}})
	s.like("d", fresh, 2)
	s.like("d", fresh, 1) // It arrives after it was undone.
	assert.Equal(t, "morning 3, again 1, fresh 2, old 1", s.trends())

	s.viewer.UserID, s.interests.Words = "usr_viewer", []string{"morning", "old"}
	assert.Equal(t, "again 1, fresh 2", s.trends())
	s.interests = relation.Interests{Muted: []id.ID{"usr_a"}}
	assert.Equal(t, "morning 3, again 1", s.trends())
	s.interests = relation.Interests{}

	s.now = s.now.Add(30 * time.Minute)
	require.NoError(t, s.Sweep(t.Context()))
	assert.Equal(t, "again 1, morning 1, fresh 2", s.trends())
	assert.Equal(t, "morning 3", s.tags("mor", 10))
}

func TestNoCountGivesAwayAHiddenPost(t *testing.T) {
	s := newSite(t)
	open := s.publish("a", search.Post{Text: "open", Hashtags: []string{"shared"}})
	hidden := search.Post{ID: s.ids.New(id.Post), Text: "hidden", Hashtags: []string{"shared", "secret"}, ReplyTo: search.Reference{PostID: open.ID, AuthorID: open.AuthorID}}
	s.hidden[hidden.ID] = true
	s.like("c", s.publish("b", hidden), 1)
	assert.Equal(t, "shared 1", s.trends())
	assert.Equal(t, "shared 1", s.tags("s", 10))

	edited := s.tag("c", "shared", "slip")
	s.like("c", open, 1)
	assert.Equal(t, "shared 2, slip 1, open 1", s.trends())
	edited.Hashtags = edited.Hashtags[:1]
	s.publish("c", edited)
	assert.Equal(t, "shared 2, open 1", s.trends())

	s.relations["usr_c"] = relation.Relation{Private: true}
	s.deliver(events.UserChanged{UserID: "usr_c"})
	s.like("c", open, 3)
	assert.Equal(t, "shared 1", s.trends())
	delete(s.relations, "usr_c")
	s.deliver(events.UserChanged{UserID: "usr_c"})
	s.like("d", open, 1)
	assert.Equal(t, "shared 2, open 1", s.trends())

	s.hidden[open.ID], s.hidden[edited.ID] = true, true
	assert.Empty(t, s.trends(), "before the index hears of it")
	assert.Empty(t, s.tags("s", 10))
}

// overtaken lets something happen just before each put of uses.
type overtaken struct {
	search.Index
	first func()
}

func (o overtaken) PutUses(ctx context.Context, uses []search.Use) error {
	o.first()
	return o.Index.PutUses(ctx, uses)
}

func TestAnAccountThatGoesPrivateDuringAPutIsNotCounted(t *testing.T) {
	s := newSite(t)
	s.tag("a", "shared")
	s.serve(overtaken{s.index, func() {
		s.relations["usr_b"] = relation.Relation{Private: true}
		s.deliver(events.UserChanged{UserID: "usr_b"})
	}})
	s.tag("b", "shared")
	assert.Equal(t, "shared 1", s.trends())
}

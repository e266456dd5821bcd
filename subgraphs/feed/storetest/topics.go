package storetest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/contract"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
	"tidings/subgraphs/feed"
)

// RunTopics checks the contract of feed.TopicStore.
func RunTopics(t *testing.T, store Store) {
	s := site{store, id.NewSource(time.Now)}
	var posts []page.Entry
	for _, tag := range []string{"go", "tea", "go", "go"} {
		draft := s.draft("author")
		draft.Hashtags = []string{tag}
		posts = append(posts, s.publish(t, draft))
	}
	first, second := s.react(t, feed.Like, posts[1].ID, "fan"), s.react(t, feed.Like, posts[0].ID, "fan")
	s.withdraw(t, s.react(t, feed.Like, posts[2].ID, "fan"))
	s.react(t, feed.Bookmark, posts[3].ID, "fan")

	liked := contract.Must(store.LikedBy(t.Context(), []page.Query{{Owner: "author", Limit: 2}, {Owner: "fan", Limit: 2}}))(t)
	assert.Empty(t, liked[0])
	assert.Equal(t, []page.Entry{{Position: second.Position, ID: second.PostID}, {Position: first.Position, ID: first.PostID}}, liked[1])
	assert.Equal(t, [][]page.Entry{{posts[3], posts[2]}, {posts[1]}}, contract.Must(store.ActivityOf(t.Context(),
		[]page.Query{{Owner: relation.TagChannel("go"), Limit: 2}, {Owner: relation.TagChannel("tea"), Limit: 2}}))(t))
}

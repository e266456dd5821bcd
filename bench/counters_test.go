package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.mongodb.org/mongo-driver/v2/bson"
	"golang.org/x/sync/errgroup"

	"tidings/internal/contract"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/mongodb/mongotest"
	"tidings/internal/sqlitedb/sqlitetest"
	"tidings/internal/stacktest"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/feed/mongo"
	"tidings/subgraphs/feed/sqlite"
)

// likeStore is the feed's store by itself. The rest of a request costs the same for any post, and
// would only bring each ratio nearer to 1.
type likeStore struct {
	feed.Store
	b   *testing.B
	ids *id.Source
	// seed gives a post many likes, by the quickest way.
	seed func(post id.ID, likes int)
}

func openLikeStore(b *testing.B) *likeStore {
	s := &likeStore{b: b, ids: id.NewSource(time.Now)}
	if !stacktest.Enabled() {
		s.Store, s.seed = sqlitetest.Store(b, sqlite.Open), func(post id.ID, likes int) { s.like(likes, post) }
		return s
	}
	site := mongotest.New(b)
	s.Store, s.seed = mongo.New(site.Open(b)), func(post id.ID, likes int) {
		entries := make([]bson.M, likes)
		for i := range entries {
			user := s.ids.New(id.User)
			entries[i] = bson.M{
				"_id": fmt.Sprint(post, "/like/", user), "owner": post, "list": "like", "member": user, "position": user.Key(), "active": true, "version": 1,
			}
		}
		for some := range slices.Chunk(entries, 5000) {
			contract.Must(site.Raw.Collection("lists").InsertMany(b.Context(), some))(b)
		}
		contract.Must(site.Raw.Collection("tallies").DeleteMany(b.Context(), bson.M{"_id": post}))(b)
	}
	return s
}

func (s *likeStore) posts(n int) (posts []id.ID) {
	for range n {
		post := &feed.Post{ID: s.ids.New(id.Post), AuthorID: "usr_author", Text: "text", Visibility: feed.Public}
		posts = append(posts, contract.Must(s.CreatePost(s.b.Context(), post, "", events.New(s.ids, events.PostChanged{})))(s.b))
	}
	return posts
}

// like has new accounts, 64 at a time, like the posts in turn and read the count, as the mutation does.
func (s *likeStore) like(times int, posts ...id.ID) time.Duration {
	var likers errgroup.Group
	likers.SetLimit(64)
	ctx, start := s.b.Context(), time.Now()
	for i := range times {
		likers.Go(func() error {
			like := feed.Reaction{Kind: feed.Like, PostID: posts[i%len(posts)], UserID: s.ids.New(id.User), Position: s.ids.Key()}
			if err := s.React(ctx, like, events.New(s.ids, events.LikeChanged{})); err != nil {
				return err
			}
			_, err := s.Tallies(ctx, like.UserID, []id.ID{like.PostID})
			return err
		})
	}
	require.NoError(s.b, likers.Wait())
	return time.Since(start)
}

// read returns the time taken to read a post's count, which must be the one given.
func (s *likeStore) read(post id.ID, likes int) time.Duration {
	start := time.Now()
	tallies, err := s.Tallies(s.b.Context(), "usr_reader", []id.ID{post})
	took := time.Since(start)
	require.NoError(s.b, err)
	require.Equal(s.b, likes, tallies[post].LikeCount)
	return took
}

// BenchmarkHotPostWrites compares the time for 4,000 likes of one post, and for as many spread over 200.
func BenchmarkHotPostWrites(b *testing.B) {
	const rounds, likes = 8, 500
	s := openLikeStore(b)
	var hot, spread time.Duration
	for b.Loop() {
		one, many := s.posts(1), s.posts(200)
		for range rounds {
			hot += s.like(likes, one...)
			spread += s.like(likes, many...)
		}
		s.read(one[0], rounds*likes)
	}
	report(b, "1-post/200-posts", float64(hot)/float64(spread))
}

// BenchmarkHotPostReads compares the time to read the counts of a post with 100,000 likes, and of one with 10.
func BenchmarkHotPostReads(b *testing.B) {
	const many, few = 100_000, 10
	s := openLikeStore(b)
	posts := s.posts(2)
	s.seed(posts[0], many-few)
	s.like(2*few, posts...)
	var hot, quiet time.Duration
	for b.Loop() {
		for range 50 {
			hot += s.read(posts[0], many)
			quiet += s.read(posts[1], few)
		}
	}
	report(b, "100000-likes/10-likes", float64(hot)/float64(quiet))
}

package dataset

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"

	"tidings/internal/backup"
	"tidings/internal/device"
	"tidings/internal/edgelist"
	"tidings/internal/id"
	"tidings/internal/text"
	"tidings/subgraphs/feed"
	"tidings/subgraphs/media"
)

const (
	stars     = 3
	starShare = 0.6 // Of the other accounts, that follow each star.
	starPosts = 60

	// These are shares of the number of posts.
	replyShare  = 0.1
	photoShare  = 0.1
	likeShare   = 0.3
	repostShare = 0.03
	// A tenth of the likes and reposts go to the stars' posts.
	starReactions = 0.1

	history = 30 * 24 * time.Hour
)

// Sentence is the text of a post.
type Sentence struct{ Language, Text string }

// Recipe is what a community is made from. The same one always gives the same records.
type Recipe struct {
	Graph     *edgelist.Graph
	Sentences []Sentence
	Posts     int
}

// community is a site's records. Its last accounts are the stars.
type community struct {
	accounts  []backup.Account
	sessions  []backup.LoginSession
	follows   []backup.Edge
	posts     []backup.Post // Oldest first.
	photos    []backup.Media
	reactions []backup.Reaction

	fans      []int // The accounts that follow a star, and so have a full page.
	starPosts []int

	entropy *rand.ChaCha8
	random  *rand.Rand
	start   time.Time
}

func (r Recipe) community() *community {
	c := &community{entropy: rand.NewChaCha8([32]byte{}), start: time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)}
	c.random = rand.New(c.entropy)
	c.addAccounts(r.Graph)
	c.addPosts(r.Posts, r.Sentences)
	c.addReactions(feed.Like, likeShare)
	c.addReactions(feed.Repost, repostShare)
	slices.SortFunc(c.reactions, func(a, b backup.Reaction) int { return cmp.Compare(a.PostID, b.PostID) })
	return c
}

func (c *community) key(at time.Time) string {
	return ulid.MustNew(ulid.Timestamp(at), c.entropy).String()
}

func (c *community) chance(p float64) bool { return c.random.Float64() < p }

func (c *community) anyone() id.ID { return c.accounts[c.random.IntN(len(c.accounts)-stars)].ID }

func (c *community) addAccounts(graph *edgelist.Graph) {
	clock := c.start.Add(-history)
	next := func() string {
		clock = clock.Add(time.Millisecond)
		return c.key(clock)
	}
	add := func(handle string) id.ID {
		account := id.Of(id.User, next())
		c.accounts = append(c.accounts, backup.Account{ID: account, Handle: handle, HandleKey: text.HandleKey(handle), DisplayName: handle, Version: 1})
		c.sessions = append(c.sessions, backup.LoginSession{ID: id.Of(id.Session, next()), AccountID: account, RefreshHash: next(), ExpiresAt: c.start.AddDate(100, 0, 0)})
		return account
	}
	accounts := make(map[uint64]id.ID, len(graph.Nodes))
	for _, node := range graph.Nodes {
		accounts[node] = add(fmt.Sprint("user", node))
	}
	for _, edge := range graph.Edges {
		c.follows = append(c.follows, backup.Edge{FromID: accounts[edge.From], ToID: accounts[edge.To], Position: next()})
	}
	for n := range stars {
		star := add(fmt.Sprint("star", n))
		for i, node := range graph.Nodes {
			if c.chance(starShare) {
				c.follows, c.fans = append(c.follows, backup.Edge{FromID: accounts[node], ToID: star, Position: next()}), append(c.fans, i)
			}
		}
	}
	slices.SortStableFunc(c.follows, func(a, b backup.Edge) int { return cmp.Compare(a.FromID, b.FromID) })
	c.fans = slices.Compact(slices.Sorted(slices.Values(c.fans)))
	c.random.Shuffle(len(c.fans), func(i, j int) { c.fans[i], c.fans[j] = c.fans[j], c.fans[i] })
}

// addPosts gives every account the same chance, and each star the same number, so that a feed is alike at any scale.
func (c *community) addPosts(n int, sentences []Sentence) {
	c.posts = make([]backup.Post, n)
	starEvery := max(n/(stars*starPosts), 1)
	for i := range c.posts {
		at, sentence := c.start.Add(history/time.Duration(n)*time.Duration(i)), sentences[c.random.IntN(len(sentences))]
		post := backup.Post{
			ID: id.Of(id.Post, c.key(at)), AuthorID: c.anyone(), Text: sentence.Text, Language: sentence.Language, Visibility: string(feed.Public), Version: 1,
		}
		if i%starEvery == 0 {
			post.AuthorID, c.starPosts = c.accounts[len(c.accounts)-1-len(c.starPosts)%stars].ID, append(c.starPosts, i)
		} else if c.chance(replyShare) {
			parent := c.posts[i-1-c.random.IntN(min(i, starEvery))]
			post.ReplyToID, post.ThreadParentID, post.ReplyToAuthorID = parent.ID, parent.ID, parent.AuthorID
		}
		if c.chance(photoShare) {
			picture := photo(id.Of(id.Media, c.key(at)), post.AuthorID, sentence.Text, c.start.AddDate(100, 0, 0))
			c.photos, post.MediaIDs = append(c.photos, picture), []id.ID{picture.ID}
		}
		c.posts[i] = post
	}
}

func (c *community) addReactions(kind feed.ReactionKind, share float64) {
	given := map[[2]id.ID]bool{}
	for range int(share * float64(len(c.posts))) {
		post, account := c.posts[c.random.IntN(len(c.posts))].ID, c.anyone()
		if c.chance(starReactions) {
			post = c.posts[c.starPosts[c.random.IntN(len(c.starPosts))]].ID
		}
		if pair := [2]id.ID{post, account}; !given[pair] {
			given[pair] = true
			at := post.Time().Add(time.Second + time.Duration(c.random.Int64N(int64(time.Hour))))
			c.reactions = append(c.reactions, backup.Reaction{PostID: post, Kind: string(kind), AccountID: account, Position: c.key(at), Active: true, Version: 1})
		}
	}
}

// photo is the record of a landscape photo with the usual ladder of renditions.
func photo(photoID, owner id.ID, altText string, keptUntil time.Time) backup.Media {
	m := backup.Media{
		ID: photoID, OwnerID: owner, AltText: &altText, Status: string(media.Ready), Kind: new(string(media.Photo)), Width: new(4000), Height: new(3000),
		BlurHash: new("LEHV6nWB2yk8pyo0adR*.7kCMdnj"), Colour: new("#8090a0"), KeptUntil: keptUntil, Version: 2,
	}
	add := func(format device.Format, extension string, pixelsPerByte int, widths ...int) {
		for _, width := range widths {
			height := width * 3 / 4
			m.Renditions = append(m.Renditions, backup.Rendition{
				Name: fmt.Sprint(width, extension), Format: format, Width: width, Height: height, ByteSize: width * height / pixelsPerByte,
			})
		}
	}
	add(device.JPEG, ".jpeg", 6, 160, 360, 720, 1080)
	add(device.WebP, ".webp", 9, 160, 360, 720, 1080)
	add(device.AVIF, ".avif", 12, 360, 720)
	return m
}

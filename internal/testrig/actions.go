package testrig

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// CreatePost is the mutation behind Client.Post.
const CreatePost = `mutation($input: CreatePostInput!) { createPost(input: $input) { post { id } } }`

// Post publishes text, with any other fields of CreatePostInput, and returns the post's id.
func (c *Client) Post(text string, more ...Vars) string {
	c.t.Helper()
	input := Vars{"text": text}
	for _, fields := range more {
		maps.Copy(input, fields)
	}
	return c.Do(CreatePost, Vars{"input": input}).Get("createPost.post.id").Str
}

// ToAccount returns a mutation such as follow or block.
func ToAccount(verb, user string) string {
	return fmt.Sprintf(`mutation { %s(userId: %q) { user { id } } }`, verb, user)
}

// ToPost returns a mutation such as like or repost.
func ToPost(verb, post string) string {
	return fmt.Sprintf(`mutation { %s(postId: %q) { post { id } } }`, verb, post)
}

// Follow follows the other clients' accounts.
func (c *Client) Follow(others ...*Client) {
	c.t.Helper()
	for _, other := range others {
		c.Do(ToAccount("follow", other.ID))
	}
}

// Repost reposts a post, and returns its id.
func (c *Client) Repost(post string) string {
	c.t.Helper()
	c.Do(ToPost("repost", post))
	return post
}

// Delete deletes a post.
func (c *Client) Delete(post string) {
	c.t.Helper()
	c.Do(`mutation($id: ID!) { deletePost(id: $id) { deletedId } }`, Vars{"id": post})
}

// Feed pages through the whole home feed, and returns a selection of each item.
func (c *Client) Feed(pageSize int, selection string) []gjson.Result {
	c.t.Helper()
	return c.FeedOf("homeFeed(", pageSize, selection)
}

// FeedOf is Feed for the field that opens as given, such as `tagFeed(tag: "go"`.
func (c *Client) FeedOf(opening string, pageSize int, selection string) (items []gjson.Result) {
	c.t.Helper()
	query := `query($first: Int, $after: String) { feed: ` + opening + ` first: $first, after: $after) {
		edges { node { ` + selection + ` } } pageInfo { hasNextPage endCursor } } }`
	for vars := (Vars{"first": pageSize}); ; {
		page := c.Do(query, vars).Get("feed")
		items = append(items, page.Get("edges.#.node").Array()...)
		if !page.Get("pageInfo.hasNextPage").Bool() {
			return items
		}
		vars["after"] = page.Get("pageInfo.endCursor").Str
	}
}

// FeedPosts returns the ids of all the posts in the home feed. It is never nil.
func (c *Client) FeedPosts(pageSize int) []string {
	c.t.Helper()
	posts := []string{}
	for _, item := range c.Feed(pageSize, "post { id }") {
		posts = append(posts, item.Get("post.id").Str)
	}
	return posts
}

// LiveCursor returns the cursor from which a stream follows on from the feed as it is now.
func (c *Client) LiveCursor() string {
	c.t.Helper()
	return c.Do(`{ homeFeed(first: 1) { liveCursor } }`).Get("homeFeed.liveCursor").Str
}

// Upload sends a file, waits until it is READY, and returns the media's id.
func (c *Client) Upload(file []byte) string {
	c.t.Helper()
	response := c.Fetch(http.MethodPost, "/media", file)
	require.Equal(c.t, http.StatusCreated, response.Status, "%s", response.Body)
	var media gjson.Result
	Until(c.t, "the upload is processed", func() bool {
		media = c.Do(`query($id: ID!) { media(id: $id) { id status failure } }`, Vars{"id": response.Get("id").Str}).Get("media")
		return media.Get("status").Str != "PROCESSING"
	})
	require.Equal(c.t, "READY", media.Get("status").Str, media.Raw)
	return media.Get("id").Str
}

// Photo returns a JPEG of the given size.
func Photo(t testing.TB, width, height int) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetRGBA(x, y, color.RGBA{uint8(255 * x / width), uint8(255 * y / height), 128, 255})
		}
	}
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, picture, nil))
	return file.Bytes()
}

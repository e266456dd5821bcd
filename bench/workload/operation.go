package workload

import (
	"context"
	"fmt"

	"github.com/tidwall/gjson"
)

// Kind is what an Operation does. Its value is the field that it asks for, but for Reply.
type Kind string

// The kinds of Operation.
const (
	Read       Kind = "homeFeed"
	Post       Kind = "createPost"
	Reply      Kind = "reply"
	Like       Kind = "like"
	Unlike     Kind = "unlike"
	Repost     Kind = "repost"
	UndoRepost Kind = "undoRepost"
	Follow     Kind = "follow"
	Unfollow   Kind = "unfollow"
)

// Viewer is an account that is signed in.
type Viewer struct{ ID, Token string }

// Operation is one request of a viewer's. Each is safe to send again.
type Operation struct {
	Kind   Kind
	Viewer Viewer
	// Target is the post or account that is acted on, or answered.
	Target string
	// Text and Key, the idempotency key, are those of a Post or Reply.
	Text, Key string
}

// Do sends an operation, and checks its answer. It returns the feed, the post or the account.
func (c *Client) Do(ctx context.Context, op Operation) (gjson.Result, error) {
	switch op.Kind {
	case Read:
		data, err := c.Query(ctx, op.Viewer.Token, HomeFeed, nil)
		if err != nil {
			return gjson.Result{}, err
		}
		feed := data.Get("homeFeed")
		return feed, CheckFeed(feed)
	case Post, Reply:
		return c.publish(ctx, op)
	case Like, Unlike:
		return c.toggle(ctx, op, "post", "viewerLiked", op.Kind == Like)
	case Repost, UndoRepost:
		return c.toggle(ctx, op, "post", "viewerReposted", op.Kind == Repost)
	case Follow, Unfollow:
		return c.toggle(ctx, op, "user", "viewerFollows", op.Kind == Follow)
	default:
		return gjson.Result{}, fmt.Errorf("no operation is of the kind %q", op.Kind)
	}
}

func (c *Client) publish(ctx context.Context, op Operation) (gjson.Result, error) {
	const mutation = `mutation Publish($text: String!, $key: String, $parent: ID) {
		createPost(input: {text: $text, idempotencyKey: $key, replyToId: $parent}) { post { id text author { id } } } }`
	variables := map[string]string{"text": op.Text}
	if op.Key != "" {
		variables["key"] = op.Key
	}
	if op.Kind == Reply {
		variables["parent"] = op.Target
	}
	data, err := c.Query(ctx, op.Viewer.Token, mutation, variables)
	post := data.Get("createPost.post")
	if err == nil && (post.Get("id").Str == "" || post.Get("text").Str != op.Text || post.Get("author.id").Str != op.Viewer.ID) {
		err = fmt.Errorf("posting %q gave %s", op.Text, data.Raw)
	}
	return post, err
}

// toggle runs a mutation that sets a state of a post or a user, and expects to be shown that state.
func (c *Client) toggle(ctx context.Context, op Operation, subject, state string, want bool) (gjson.Result, error) {
	mutation := fmt.Sprintf(`mutation Set($id: ID!) { set: %s(%sId: $id) { subject: %[2]s { id %s } } }`, op.Kind, subject, state)
	data, err := c.Query(ctx, op.Viewer.Token, mutation, map[string]string{"id": op.Target})
	got := data.Get("set.subject")
	if is := got.Get(state); err == nil && (got.Get("id").Str != op.Target || !is.IsBool() || is.Bool() != want) {
		err = fmt.Errorf("%s of %s gave %s", op.Kind, op.Target, data.Raw)
	}
	return got, err
}

package feed

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"

	graph "tidings/graph/feed"
	"tidings/internal/id"
	"tidings/internal/ready"
	"tidings/loaders"
	"tidings/subgraphs/feed"
)

// withReady has the items of feeds and of their streams written from fragments.
func withReady(schema graphql.ExecutableSchema, service *feed.Service) ready.Schema {
	account := &ready.Type[feed.Account]{Name: "User", Fields: map[string]ready.Field[feed.Account]{
		"id": ready.Text(func(a *feed.Account) id.ID { return a.ID }),
	}}
	post := &ready.Type[feed.Post]{
		Name: "Post",
		Fields: map[string]ready.Field[feed.Post]{
			"likeCount":      ready.Int(func(p *feed.Post) int { return p.LikeCount }),
			"repostCount":    ready.Int(func(p *feed.Post) int { return p.RepostCount }),
			"replyCount":     ready.Int(func(p *feed.Post) int { return p.ReplyCount }),
			"viewerLiked":    ready.Bool(func(p *feed.Post) bool { return p.ViewerLiked }),
			"viewerReposted": ready.Bool(func(p *feed.Post) bool { return p.ViewerReposted }),
		},
		Entity: &ready.Entity[feed.Post]{
			ID: postID, Load: loaders.AsViewer(service.Posts),
			Fixed:   strings.Fields("id author author.id text contentWarning language createdAt editedAt visibility takenDown media media.id hashtags whoCanReply"),
			Version: func(p *feed.Post) (int64, bool) { return p.Version, true },
		},
	}
	item := &ready.Type[feed.Item]{Name: "FeedItem", Fields: map[string]ready.Field[feed.Item]{
		"id":         ready.Text(func(i *feed.Item) id.ID { return i.ID }),
		"sortKey":    ready.Text((*feed.Item).SortKey),
		"post":       ready.Object(post, func(i *feed.Item) *feed.Post { return i.Post }),
		"repostedBy": ready.Object(account, reposter),
	}}
	edge := &ready.Type[graph.FeedEdge]{Name: "FeedEdge", Fields: map[string]ready.Field[graph.FeedEdge]{
		"cursor": ready.Text(func(e *graph.FeedEdge) string { return e.Cursor }),
		"node":   ready.Object(item, func(e *graph.FeedEdge) *feed.Item { return e.Node }),
	}}
	return ready.Schema{
		ExecutableSchema: schema,
		Fields:           []ready.Place{ready.ListAt("FeedConnection", "edges", edge), ready.ObjectAt("FeedEvent", "item", item)},
		Entities:         []ready.Entities{ready.EntitiesOf(post)},
	}
}

func reposter(i *feed.Item) *feed.Account {
	if i.ReposterID == "" {
		return nil
	}
	return &feed.Account{ID: i.ReposterID}
}

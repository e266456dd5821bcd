package workload

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// HomeFeed is the first screen of an app: 20 posts with authors, counts, viewer state and renditions.
const HomeFeed = `query Home { homeFeed(first: 20) { liveCursor pageInfo { hasNextPage endCursor } edges { cursor node { id repostedBy { id handle } post { id text createdAt likeCount repostCount replyCount viewerLiked viewerReposted author { id handle displayName followerCount viewerFollows } media { id altText blurHash best { url mimeType width height } } } } } } }`

// PageSize is the number of items that HomeFeed asks for.
const PageSize = 20

// CheckFeed checks the homeFeed of an answer to HomeFeed: each item is whole and is there once, and the posts
// that were not reposted are newest first. The feed may be short.
func CheckFeed(feed gjson.Result) error {
	if feed.Get("liveCursor").Str == "" || !feed.Get("pageInfo.hasNextPage").IsBool() {
		return fmt.Errorf("this is not a feed: %.200s", feed.Raw)
	}
	edges := feed.Get("edges").Array()
	if len(edges) > PageSize {
		return fmt.Errorf("the feed has %d items", len(edges))
	}
	seen, above := make(map[string]bool, PageSize), ""
	for _, edge := range edges {
		post := edge.Get("node.post")
		id, err := post.Get("id").Str, checkPost(post)
		if seen[id] {
			err = errors.New("is there twice")
		}
		seen[id] = true
		if !edge.Get("node.repostedBy").IsObject() {
			if above != "" && id > above {
				err = errors.New("is below an older one")
			}
			above = id
		}
		if err != nil {
			return fmt.Errorf("a post in the feed %w: %s", err, edge.Raw)
		}
	}
	return nil
}

func checkPost(post gjson.Result) error {
	author, likes, liked := post.Get("author"), post.Get("likeCount"), post.Get("viewerLiked")
	switch {
	case post.Get("id").Str == "" || post.Get("createdAt").Str == "" || post.Get("text").Type != gjson.String:
		return errors.New("lacks its content")
	case author.Get("handle").Str == "" || author.Get("followerCount").Type != gjson.Number:
		return errors.New("lacks its author")
	case likes.Type != gjson.Number || !liked.IsBool():
		return errors.New("lacks its likes")
	}
	for _, media := range post.Get("media").Array() {
		if media.Get("best.url").Str == "" {
			return errors.New("lacks a rendition")
		}
	}
	return nil
}

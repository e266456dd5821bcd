package feed

import (
	"context"
	"slices"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// These look at this many of the latest entries in each list, and of the first hashtags in a post.
const (
	topicEntries = 20
	topicPosts   = 10
	topicTags    = 3
)

// TopicStore is the part of a Store that tells who takes an interest in what. Both are a page.Source, highest position first.
type TopicStore interface {
	// LikedBy lists the posts that accounts like.
	LikedBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
	// ActivityOf lists each source's activity apart.
	ActivityOf(ctx context.Context, queries []page.Query) ([][]page.Entry, error)
}

// Topics returns the posts that each account has lately answered or liked, and the channels of the hashtags
// that it has used. They are for that account's use alone.
func (s *Service) Topics(ctx context.Context, accounts []id.ID) (map[id.ID][]id.ID, error) {
	liked, err := s.deps.Store.LikedBy(ctx, page.Queries(accounts, topicEntries))
	if err != nil {
		return nil, err
	}
	written, err := s.deps.Store.PostsBy(ctx, page.Queries(accounts, topicPosts))
	if err != nil {
		return nil, err
	}
	var posts []*Post
	if ids := page.IDs(slices.Concat(written...)); len(ids) > 0 {
		if posts, err = s.deps.Store.Posts(ctx, ids); err != nil {
			return nil, err
		}
	}
	topics := map[id.ID][]id.ID{}
	for _, post := range posts {
		tags := id.Each(post.Hashtags[:min(len(post.Hashtags), topicTags)], relation.TagChannel)
		topics[post.AuthorID] = append(append(topics[post.AuthorID], post.ReplyTo.PostID), tags...)
	}
	for i, account := range accounts {
		topics[account] = id.Unique(append(topics[account], page.IDs(liked[i])...))
	}
	return topics, nil
}

// Participants returns, for each topic, accounts that anyone can see to have a part in it: a post's author and
// those who last liked or answered it, or those who last used a hashtag.
func (s *Service) Participants(ctx context.Context, topics []id.ID) (map[id.ID][]id.ID, error) {
	var posts, tags []id.ID
	for _, topic := range topics {
		if topic.Kind() == id.Channel {
			tags = append(tags, topic)
		} else {
			posts = append(posts, topic)
		}
	}
	likes, err := s.deps.Store.Reactors(ctx, Like, page.Queries(posts, topicEntries))
	if err != nil {
		return nil, err
	}
	replies, err := s.deps.Store.Replies(ctx, page.Queries(posts, topicPosts))
	if err != nil {
		return nil, err
	}
	tagged, err := s.deps.Store.ActivityOf(ctx, page.Queries(tags, topicEntries))
	if err != nil {
		return nil, err
	}
	all, err := s.judgeAll(ctx, auth.Viewer{}, slices.Concat(posts, page.IDs(slices.Concat(slices.Concat(replies, tagged)...))))
	if err != nil {
		return nil, err
	}
	author := func(e page.Entry) id.ID {
		if post := all[e.ID]; post.verdict == shown {
			return post.AuthorID
		}
		return ""
	}
	participants := make(map[id.ID][]id.ID, len(topics))
	for i, post := range posts {
		if first := author(page.Entry{ID: post}); first != "" {
			participants[post] = id.Unique(slices.Concat([]id.ID{first}, id.Each(replies[i], author), page.IDs(likes[i])))
		}
	}
	for i, tag := range tags {
		participants[tag] = id.Unique(id.Each(tagged[i], author))
	}
	return participants, nil
}

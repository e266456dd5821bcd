package feed

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// A reader's taste comes from so many of their latest reactions and posts.
const (
	tasteReactions = 200
	tastePosts     = 100
)

// What each act adds to an affinity.
const (
	lightAct  = 1
	strongAct = 2
)

// taste is what a reader's own acts say of them. The zero taste knows nothing.
type taste struct {
	authors, tags map[id.ID]float64 // Affinities. A tag is named by its channel.
	acted         map[id.ID]float64 // By post.
}

func (s *Service) taste(ctx context.Context, v *view) (taste, error) {
	t := taste{map[id.ID]float64{}, map[id.ID]float64{}, map[id.ID]float64{}}
	given, err := s.deps.Store.ReactionsBy(ctx, page.Query{Owner: v.UserID, Limit: tasteReactions})
	if err != nil {
		return t, err
	}
	weights := map[ReactionKind]float64{Like: lightAct, AnyEmoji: lightAct, Repost: strongAct}
	for _, r := range given {
		if r.Active && weights[r.Kind] > 0 {
			t.acted[r.PostID] += weights[r.Kind]
		}
	}
	lists, err := s.deps.Store.PostsBy(ctx, []page.Query{{Owner: v.UserID, Limit: tastePosts}})
	if err != nil {
		return t, err
	}
	own, err := s.deps.Store.Posts(ctx, page.IDs(lists[0]))
	if err != nil {
		return t, err
	}
	for _, post := range own {
		t.addTags(post, strongAct)
		if post.ReplyTo.PostID != "" {
			t.acted[post.ReplyTo.PostID] += strongAct
		}
	}
	all, err := s.judgeAll(ctx, v.Viewer, slices.Collect(maps.Keys(t.acted)))
	for postID, post := range all {
		if post.verdict == shown && post.AuthorID != v.UserID {
			t.authors[post.AuthorID] += t.acted[postID]
			t.addTags(post.Post, t.acted[postID])
		}
	}
	return t, err
}

func (t taste) addTags(post *Post, weight float64) {
	for _, channel := range id.Each(post.Hashtags, relation.TagChannel) {
		t.tags[channel] += weight
	}
}

// strongest returns up to n of the IDs, by falling affinity. Equals keep their order.
func strongest(ids []id.ID, affinities map[id.ID]float64, n int) []id.ID {
	ids = id.Unique(ids)
	slices.SortStableFunc(ids, func(a, b id.ID) int { return cmp.Compare(affinities[b], affinities[a]) })
	return ids[:min(len(ids), n)]
}

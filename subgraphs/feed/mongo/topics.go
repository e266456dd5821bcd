package mongo

import (
	"context"

	"go.mongodb.org/mongo-driver/v2/bson"

	"tidings/internal/page"
)

// LikedBy implements feed.TopicStore. Asking for a version lets it use the index of reactions.
func (s *Store) LikedBy(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	lists, err := s.lists.Lists(ctx, "member", bson.M{"version": bson.M{"$exists": true}, "list": likes, "active": true}, queries)
	pages := make([][]page.Entry, len(lists))
	for i, entries := range lists {
		for _, e := range entries {
			pages[i] = append(pages[i], page.Entry{Position: e.Position, ID: e.Owner})
		}
	}
	return pages, err
}

// ActivityOf implements feed.TopicStore.
func (s *Store) ActivityOf(ctx context.Context, queries []page.Query) ([][]page.Entry, error) {
	return s.pages(ctx, activity, queries)
}

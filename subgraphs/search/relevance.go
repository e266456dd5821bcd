package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/id"
	"tidings/internal/page"
)

// stretchLength is how many matches are ranked together. The newest stretch comes first, then the one
// before it, and so on, so a page costs the same however many posts match.
const stretchLength = 500

// place is a post's position among the results by relevance. It names the ends of its stretch, which
// later posts and deletions therefore do not move.
type place struct {
	newest, oldest id.ID
	score          int
	post           id.ID
}

func (p place) String() string { return fmt.Sprint(p.newest, " ", p.oldest, " ", p.score, " ", p.post) }

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(other.score, p.score), cmp.Compare(other.post, p.post))
}

func (s *Service) byRelevance(ctx context.Context, viewer auth.Viewer, query PostQuery, wanted criteria, request page.Request) (found page.Page[id.ID], err error) {
	var at place
	var places []place
	if request.After != "" {
		if _, err := fmt.Sscan(request.After, &at.newest, &at.oldest, &at.score, &at.post); err != nil {
			return found, errCursor()
		}
		if places, err = s.rest(ctx, viewer, query, wanted, at); err != nil {
			return found, err
		}
	}
	if len(places) > request.Size {
		return pageOf(places, page.Info{}, request)
	}
	stretch, err := s.byTime(ctx, viewer, query, page.Request{List: request.List, Size: stretchLength, After: string(at.oldest)})
	if err != nil {
		return found, err
	}
	if posts := stretch.Nodes(); len(posts) > 0 {
		older, err := s.rank(ctx, posts, wanted, place{newest: posts[0], oldest: posts[len(posts)-1]})
		if places = append(places, older...); err != nil {
			return found, err
		}
	}
	return pageOf(places, stretch.Info, request)
}

// rest returns what comes after a place in its stretch, which has room to have grown.
func (s *Service) rest(ctx context.Context, viewer auth.Viewer, query PostQuery, wanted criteria, at place) ([]place, error) {
	query.From = max(query.From, at.oldest)
	above := id.Earliest(id.Post, at.newest.Time().Add(time.Millisecond))
	stretch, err := s.byTime(ctx, viewer, query, page.Request{Size: 2 * stretchLength, After: string(above)})
	if err != nil || len(stretch.Items) == 0 {
		return nil, err
	}
	places, err := s.rank(ctx, stretch.Nodes(), wanted, at)
	return slices.DeleteFunc(places, func(p place) bool { return p.post > at.newest || p.compare(at) <= 0 }), err
}

// rank orders the posts of the stretch whose ends are given.
func (s *Service) rank(ctx context.Context, stretch []id.ID, wanted criteria, ends place) ([]place, error) {
	posts, err := s.deps.Posts.Read(ctx, stretch)
	if err != nil {
		return nil, err
	}
	media, err := s.readMedia(ctx, posts)
	places := make([]place, len(posts))
	for i, post := range posts {
		places[i] = place{ends.newest, ends.oldest, wanted.score(post.document(media)), post.ID}
	}
	slices.SortFunc(places, place.compare)
	return places, err
}

// pageOf takes a page from the start of the places. beyond tells how the read of their last stretch ended.
func pageOf(places []place, beyond page.Info, request page.Request) (found page.Page[id.ID], err error) {
	found.Info = page.Info{HasNextPage: len(places) > request.Size || beyond.HasNextPage, HasPreviousPage: request.After != ""}
	for _, p := range places[:min(len(places), request.Size)] {
		cursor := request.List.Cursor(p.String())
		found.Items = append(found.Items, page.Item[id.ID]{Cursor: cursor, Node: p.post})
		found.Info.StartCursor, found.Info.EndCursor = cmp.Or(found.Info.StartCursor, &cursor), &cursor
	}
	if len(places) <= request.Size && beyond.HasNextPage { // A long run of hidden matches cut the stretch short.
		hidden, err := request.List.Position("after", beyond.EndCursor)
		end := id.ID(hidden)
		found.Info.EndCursor = new(request.List.Cursor(place{end, end, -1, end}.String()))
		return found, err
	}
	return found, nil
}

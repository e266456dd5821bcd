package feed

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"tidings/internal/id"
	"tidings/internal/page"
)

// These bound the work of ranking for one reader.
const (
	followeeLeads = 300 // The newest posts and reposts of all their followees.
	tagLeads      = 100 // The newest with a followed tag, and as many with a familiar one.
	publicLeads   = 100

	closeTags      = 20
	closeAccounts  = 30
	closePosts     = 5  // The newest of each close author, whom a prolific one could otherwise crowd out.
	closeReactions = 20 // The latest of each close followee.
)

// leads are the posts that might go in a ranking, with what is known of how they were found.
type leads struct {
	posts     []id.ID
	open      map[id.ID]bool    // Those that need no tie to the reader: popular or new public ones.
	endorsers map[id.ID][]id.ID // By post, the followees who like or have reposted it.
	likers    map[id.ID]id.ID   // By post, the closest of those who like it.
}

// leads gathers the posts for a worker to rank.
func (s *Service) leads(ctx context.Context, v *view, t taste, popular []Pick) (leads, error) {
	public, err := s.newest(ctx, []id.ID{publicChannel}, publicLeads)
	if err != nil {
		return leads{}, err
	}
	l := leads{posts: append(pickedPosts(popular), public...), endorsers: map[id.ID][]id.ID{}, likers: map[id.ID]id.ID{}}
	l.open = id.Set(l.posts)
	followees := v.followees()
	for _, from := range []struct {
		sources []id.ID
		limit   int
	}{{followees, followeeLeads}, {v.channels, tagLeads}, {strongest(slices.Sorted(maps.Keys(t.tags)), t.tags, closeTags), tagLeads}} {
		posts, err := s.newest(ctx, from.sources, from.limit)
		if err != nil {
			return l, err
		}
		l.posts = append(l.posts, posts...)
	}
	// Followees whom the reader favours equally take turns, from one ranking to the next.
	rand.Shuffle(len(followees), func(i, j int) { followees[i], followees[j] = followees[j], followees[i] })
	if err := s.addAuthors(ctx, &l, strongest(append(slices.Sorted(maps.Keys(t.authors)), followees...), t.authors, closeAccounts)); err != nil {
		return l, err
	}
	return l, s.addEndorsed(ctx, &l, v, strongest(followees, t.authors, closeAccounts))
}

// followees returns those of a home feed that are not muted.
func (v *view) followees() []id.ID {
	return slices.DeleteFunc(slices.Clone(v.accounts), func(account id.ID) bool { return !v.heeds(account) })
}

// heeds reports whether the viewer of a home feed follows an account or a channel, and has not muted it.
func (v *view) heeds(source id.ID) bool {
	return v.sources[source] && source != v.UserID && !v.muted[source]
}

func (s *Service) newest(ctx context.Context, sources []id.ID, limit int) ([]id.ID, error) {
	if len(sources) == 0 {
		return nil, nil
	}
	entries, err := s.deps.Store.Activity(ctx, sources, Span{Limit: limit})
	return page.IDs(entries), err
}

func (s *Service) addAuthors(ctx context.Context, l *leads, authors []id.ID) error {
	lists, err := s.deps.Store.PostsBy(ctx, page.Queries(authors, closePosts))
	l.posts = append(l.posts, page.IDs(slices.Concat(lists...))...)
	return err
}

func (s *Service) addEndorsed(ctx context.Context, l *leads, v *view, followees []id.ID) error {
	absent, err := s.deps.Absentees.Among(ctx, followees...)
	if err != nil {
		return err
	}
	reposters := id.Set(v.reposters)
	for _, followee := range slices.DeleteFunc(followees, func(account id.ID) bool { return absent[account] }) {
		given, err := s.deps.Store.ReactionsBy(ctx, page.Query{Owner: followee, Limit: closeReactions})
		if err != nil {
			return err
		}
		for _, r := range given {
			if r.Active && (r.Kind == Like || r.Kind == Repost && reposters[followee]) {
				l.posts, l.endorsers[r.PostID] = append(l.posts, r.PostID), append(l.endorsers[r.PostID], followee)
				if r.Kind == Like && l.likers[r.PostID] == "" {
					l.likers[r.PostID] = followee
				}
			}
		}
	}
	return nil
}

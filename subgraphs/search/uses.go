package search

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/relation"
)

// restoredPosts is how many of an account's latest posts count again when it comes back into public view.
const restoredPosts = 100

// tagSubject starts with the tag's term, so that it is found as a post's tag is. Its channel keeps apart
// tags that have that term in common but not a feed, such as #café and #cafe.
func tagSubject(tag string) string {
	return "#" + tagTerm(fold(tag)) + " " + string(relation.TagChannel(tag))
}

// uses returns what a post does in public: it uses its tags, and responds to the posts of others.
func (p Post) uses() []Use {
	tags := Use{Key: string(p.ID), ActorID: p.AuthorID, PostID: p.ID, At: p.ID.Time(), Version: p.Version}
	response := func(role string, to Reference) Use {
		use := tags
		if use.Key += " " + role; to.PostID != "" && to.AuthorID != p.AuthorID {
			use.Subjects, use.RecipientID = []string{string(to.PostID)}, to.AuthorID
		}
		return use
	}
	reply, quote := response("reply", p.ReplyTo), response("quote", p.Quote)
	for _, tag := range p.Hashtags {
		tags.Subjects, tags.Lasting = append(tags.Subjects, tagSubject(tag)), true
	}
	return []Use{tags, reply, quote}
}

// countPosts passes over a use that never had anything to count.
func (s *Service) countPosts(ctx context.Context, posts []Post) error {
	var uses []Use
	for _, post := range posts {
		uses = append(uses, slices.DeleteFunc(post.uses(), func(u Use) bool { return len(u.Subjects) == 0 && u.Version <= 1 })...)
	}
	return s.count(ctx, uses)
}

// countReaction is keyed by the account and the post, since each pair has versions of its own.
func (s *Service) countReaction(ctx context.Context, event events.Event, r events.Reaction) error {
	if r.UserID == r.AuthorID {
		return nil
	}
	use := Use{
		Key:     strings.Join([]string{event.Type, string(r.PostID), string(r.UserID)}, " "),
		ActorID: r.UserID, RecipientID: r.AuthorID, PostID: r.PostID, At: event.ID.Time(), Version: event.Version,
	}
	if r.Active {
		use.Subjects = []string{string(r.PostID)}
	}
	return s.reactions.Add(ctx, use)
}

// countLatest is count for uses among which a key may have several versions.
func (s *Service) countLatest(ctx context.Context, uses []Use) error {
	slices.SortFunc(uses, func(a, b Use) int { return cmp.Or(strings.Compare(a.Key, b.Key), cmp.Compare(b.Version, a.Version)) })
	return s.count(ctx, slices.CompactFunc(uses, func(a, b Use) bool { return a.Key == b.Key }))
}

// count records uses, as nothing unless anyone may see both their posts and their actors' acts.
func (s *Service) count(ctx context.Context, uses []Use) error {
	if len(uses) == 0 {
		return nil
	}
	public, err := s.deps.Posts.Visible(ctx, auth.Viewer{}, id.Each(uses, func(u Use) id.ID { return u.PostID }))
	if err != nil {
		return err
	}
	withdrawn, err := s.withdrawn(ctx, id.Each(uses, func(u Use) id.ID { return u.ActorID }))
	if err != nil {
		return err
	}
	var counted []id.ID
	for i, use := range uses {
		if !public[use.PostID] || slices.Contains(withdrawn, use.ActorID) {
			uses[i].Subjects, uses[i].Lasting = nil, false
		} else {
			counted = append(counted, use.ActorID)
		}
	}
	if err := s.deps.Index.PutUses(ctx, uses); err != nil {
		return err
	}
	// An account may have withdrawn meanwhile, and had its uses dropped before these were put.
	_, err = s.dropWithdrawn(ctx, id.Unique(counted))
	return err
}

// recountAccount follows a change of an account, which may have taken it out of public view or back into it.
func (s *Service) recountAccount(ctx context.Context, account id.ID) error {
	if dropped, err := s.dropWithdrawn(ctx, []id.ID{account}); dropped || err != nil {
		return err
	}
	latest, err := s.deps.Posts.LatestPublic(ctx, account, restoredPosts)
	if err != nil {
		return err
	}
	return s.countPosts(ctx, latest)
}

func (s *Service) dropWithdrawn(ctx context.Context, accounts []id.ID) (dropped bool, err error) {
	withdrawn, err := s.withdrawn(ctx, accounts)
	for _, account := range withdrawn {
		if err := s.deps.Index.DropUses(ctx, account); err != nil {
			return false, err
		}
	}
	return len(withdrawn) > 0, err
}

// withdrawn returns those of the accounts that are private, suspended or gone.
func (s *Service) withdrawn(ctx context.Context, accounts []id.ID) ([]id.ID, error) {
	relations, err := s.deps.Graph.Relations(ctx, "", accounts)
	return slices.DeleteFunc(slices.Clone(accounts), func(a id.ID) bool { return !relations[a].Private && !relations[a].Absent }), err
}

// Sweep drops the uses that have left the window of trends, other than those of hashtags.
func (s *Service) Sweep(ctx context.Context) error {
	return s.deps.Index.SweepUses(ctx, s.deps.Now().Add(-s.deps.TrendWindow))
}

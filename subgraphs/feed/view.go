package feed

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/markup"
	"tidings/internal/relation"
)

// Name says which feed is meant. The zero Name is the viewer's home feed.
type Name struct {
	kind    id.Kind // What the subject is taken for, whatever a caller has sent.
	subject id.ID
	replies bool
}

// ProfileFeed names an account's feed, with or without its answers to other accounts.
func ProfileFeed(account id.ID, replies bool) Name { return Name{id.User, account, replies} }

// ListFeed names the feed of one of the viewer's lists.
func ListFeed(list id.ID) Name { return Name{kind: id.List, subject: list} }

// PublicFeed names the feed of all the public posts that are not replies.
func PublicFeed() Name { return Name{kind: id.Channel, subject: publicChannel} }

// TagFeed names the feed of a hashtag, as someone has typed it.
func TagFeed(typed string) (Name, error) {
	tag := strings.TrimPrefix(norm.NFKC.String(strings.TrimSpace(typed[:min(len(typed), maxBytes)])), "#")
	if !markup.IsHashtag(tag) {
		return Name{}, fault.Invalid("tag", "tag must be one hashtag, such as golang or #golang")
	}
	return Name{kind: id.Channel, subject: relation.TagChannel(tag)}, nil
}

func (n Name) home() bool { return n.kind == "" }

// personal reports a feed that only one account reads, and that has a read marker.
func (n Name) personal() bool { return n.home() || n.kind == id.List }

// errNoFeed is for the feed of an account or a list that, for this viewer, is not there.
var errNoFeed = errors.New("there is no such feed")

// view is what one feed is made of, for one viewer.
type view struct {
	auth.Viewer
	name Name

	accounts, channels []id.ID
	sources            map[id.ID]bool // Both of those.
	reposters          []id.ID        // The accounts whose reposts count.
	beforeMutes        []id.ID        // Those, with the ones that a mute has taken out.
	members            []id.ID        // Of a list, with any that are hidden.
	version            int64          // Of the viewer's followees.

	muted map[id.ID]bool
	words *markup.Matcher
}

// all returns the accounts and channels whose activity makes up the feed.
func (v *view) all() []id.ID { return slices.Concat(v.accounts, v.channels) }

func (s *Service) view(ctx context.Context, viewer auth.Viewer, name Name) (_ *view, err error) {
	var interests relation.Interests
	if viewer.SignedIn() {
		interests, err = s.deps.Graph.Interests(ctx, viewer.UserID)
	} else if name.personal() {
		err = viewer.Require()
	}
	if err != nil {
		return nil, err
	}
	v := &view{Viewer: viewer, name: name, version: interests.Version, muted: id.Set(interests.Muted), words: markup.NewMatcher(interests.Words)}
	quiet := id.Set(interests.RepostsMuted)
	switch name.kind {
	case "":
		v.accounts, v.reposters = append([]id.ID{viewer.UserID}, interests.Followees...), interests.Followees
		v.channels = id.Each(interests.Tags, relation.TagChannel)
	case id.Channel:
		v.channels = []id.ID{name.subject}
	case id.List:
		err = s.addMembers(ctx, v)
	default: // Whoever opens an account's own feed wants to see it, muted or not.
		delete(v.muted, name.subject)
		delete(quiet, name.subject)
		err = s.addAccounts(ctx, v, []id.ID{name.subject})
	}
	v.sources, v.beforeMutes = id.Set(v.all()), v.reposters
	if len(v.muted)+len(quiet) > 0 {
		v.reposters = slices.DeleteFunc(slices.Clone(v.reposters), func(account id.ID) bool { return v.muted[account] || quiet[account] })
	}
	return v, err
}

func (s *Service) addMembers(ctx context.Context, v *view) error {
	members, found, err := s.deps.Graph.ListMembers(ctx, v.UserID, v.name.subject)
	if err == nil && !found {
		err = errNoFeed
	}
	if err != nil {
		return err
	}
	v.members = members
	return s.addAccounts(ctx, v, members)
}

// addAccounts is for accounts that the viewer need not follow. Judging a post says nothing of its
// reposter, so here is where the reposts of blocked and private accounts are kept out.
func (s *Service) addAccounts(ctx context.Context, v *view, accounts []id.ID) error {
	relations, err := s.deps.Graph.Relations(ctx, v.UserID, accounts)
	for _, account := range accounts {
		r := relations[account]
		if v.name.kind == id.User && (account == "" || !r.Reachable()) {
			return errNoFeed
		}
		if r.Severed() {
			continue
		}
		v.accounts = append(v.accounts, account)
		if !r.Private || r.Following || account == v.UserID {
			v.reposters = append(v.reposters, account)
		}
	}
	return err
}

// wants reports whether a post gets past the viewer's mutes. Their own always do.
func (v *view) wants(post *Post) bool {
	return post.AuthorID == v.UserID ||
		!v.muted[post.AuthorID] && !v.muted[post.ReplyTo.AuthorID] && !v.muted[post.Quote.AuthorID] &&
			!v.words.Matches(post.Words())
}

// carries reports whether a post is in the feed where it was posted. Half a conversation is not: a
// reply needs both its sides to be sources, unless the viewer is one of them or it has a followed tag.
func (v *view) carries(post *Post) bool {
	if v.sources[post.AuthorID] {
		party := v.name.personal() && (post.AuthorID == v.UserID || post.ReplyTo.AuthorID == v.UserID)
		if post.ReplyTo.PostID == "" || v.sources[post.ReplyTo.AuthorID] || party || v.name.replies {
			return true
		}
	}
	return len(v.channels) > 0 && slices.ContainsFunc(post.Channels(), func(channel id.ID) bool { return v.sources[channel] })
}

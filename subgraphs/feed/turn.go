package feed

import (
	"context"
	"errors"
	"maps"
	"slices"

	"tidings/internal/events"
	"tidings/internal/id"
	"tidings/internal/live"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// A turn is a change in what a reader wants or may see: a follow, a block, a mute or a list's member.
// It is logged in a channel that only that reader's streams read, and they bring the feed's top in line.
const (
	// turnDepth is how many entries of the feed, and of the account or hashtag concerned, a turn reaches.
	turnDepth = page.MaxSize
	// maxTurns is where fetching the feed again comes to cost a client less than replaying them.
	maxTurns = 20
)

// turnsOf returns the channel of the turns of an account or a list.
func turnsOf(owner id.ID) id.ID { return id.Digest(id.Channel, "turns/"+string(owner)) }

// ownChannels returns the channels of the turns that bear on the feed.
func (v *view) ownChannels() (channels []id.ID) {
	if v.SignedIn() {
		channels = append(channels, turnsOf(v.UserID))
	}
	if v.name.kind == id.List {
		channels = append(channels, turnsOf(v.name.subject))
	}
	return channels
}

func (c Change) turn() bool { return c.Kind == Followed || c.Kind == Enlisted || c.Kind == Filtered }

// replayable returns live.ErrTrimmed if the turns among some changes are too many, or have taken away a
// source that has also withdrawn something since the mark. The stream no longer reads that source's changes.
func (f *feedStream) replayable(ctx context.Context, v *view, changes []Change, head live.Mark) error {
	turns := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !c.turn() })
	if len(turns) > maxTurns {
		return live.ErrTrimmed
	}
	left := id.Each(turns, func(turn Change) id.ID {
		if !v.fedBy(turn) || v.sources[turn.PostID] {
			return ""
		}
		return turn.PostID
	})
	if len(left) == 0 {
		return nil
	}
	missed, err := f.service.pending(ctx, left, f.mark, head)
	if slices.ContainsFunc(missed, func(c Change) bool { return !c.arrival() }) {
		return live.ErrTrimmed
	}
	return err
}

// fedBy reports whether a turn's subject is a source of the feed when it is let in.
func (v *view) fedBy(turn Change) bool {
	return turn.Kind == Enlisted || turn.Kind == Followed && v.name.home() || slices.Contains(v.members, turn.PostID)
}

func (s *Service) onFollow(ctx context.Context, event events.Event, follow events.FollowChanged) error {
	if follow.Active && s.late(event) {
		relations, err := s.deps.Graph.Relations(ctx, follow.FollowerID, []id.ID{follow.FolloweeID})
		if err != nil {
			return err
		}
		event = s.renewed(event, relations[follow.FolloweeID].Following)
	}
	return s.announce(ctx, event, Followed, follow.FolloweeID, turnsOf(follow.FollowerID))
}

func (s *Service) onBlock(ctx context.Context, event events.Event, block events.BlockChanged) error {
	if !block.Active && s.late(event) {
		relations, err := s.deps.Graph.Relations(ctx, block.BlockerID, []id.ID{block.BlockedID})
		if err != nil {
			return err
		}
		event = s.renewed(event, !relations[block.BlockedID].Blocked())
	}
	if err := s.announce(ctx, event, Filtered, block.BlockedID, turnsOf(block.BlockerID)); err != nil {
		return err
	}
	return s.announce(ctx, event, Filtered, block.BlockerID, turnsOf(block.BlockedID))
}

func (s *Service) onInterests(ctx context.Context, event events.Event, change events.InterestsChanged) error {
	// Lists are not cached, and a reader may know of what they mute.
	event = s.renewed(event, change.ListID == "" && s.late(event))
	switch {
	case change.ListID != "" && change.SubjectID == "": // It was made, renamed or deleted.
		return errors.Join(s.announce(ctx, event, Enlisted, "", turnsOf(change.ListID)), s.dropMarkerIfDeleted(ctx, change.UserID, change.ListID))
	case change.ListID != "":
		return s.announce(ctx, event, Enlisted, change.SubjectID, turnsOf(change.ListID))
	case change.SubjectID.Kind() == id.Channel:
		return s.announce(ctx, event, Followed, change.SubjectID, turnsOf(change.UserID))
	default:
		return s.announce(ctx, event, Filtered, change.SubjectID, turnsOf(change.UserID))
	}
}

// affected returns the posts whose place in the feed a turn may have changed. It does not know which way
// the turn went, so it takes those that the feed has, or had, when the subject is let in. That way it
// names no post of which the viewer could not know.
func (s *Service) affected(ctx context.Context, v *view, turn Change) ([]id.ID, error) {
	subject := turn.PostID
	if subject == "" && turn.Kind != Filtered {
		return nil, nil
	}
	entries, err := s.stretch(ctx, v, Span{Limit: turnDepth})
	if err != nil {
		return nil, err
	}
	own, err := s.deps.Store.Activity(ctx, id.Unique([]id.ID{subject}), Span{Limit: turnDepth})
	if err != nil {
		return nil, err
	}
	entries = merge(own, entries)
	all, err := s.judgeAll(ctx, v.Viewer, page.IDs(entries))
	if err != nil {
		return nil, err
	}
	wide, standing, err := s.widen(ctx, v, turn)
	if err != nil {
		return nil, err
	}
	fromSubject, concerned := id.Set(page.IDs(own)), map[id.ID]judged{}
	for postID, post := range all {
		if post.AuthorID == subject {
			post.verdict = judge(v.UserID, post.Post, standing, post.listed)
		}
		theirs := fromSubject[postID] || slices.Contains([]id.ID{post.AuthorID, post.ReplyTo.AuthorID, post.Quote.AuthorID}, subject)
		if subject != "" && theirs || subject == "" && !v.wants(post.Post) { // Without a subject, a word was muted or unmuted.
			concerned[postID] = post
		}
	}
	if err := s.overtaken(ctx, turn, entries, sight{v, all}, sight{wide, concerned}); err != nil {
		return nil, err
	}
	// What came after the turn has changes of its own.
	maps.DeleteFunc(concerned, func(postID id.ID, _ judged) bool { return postID.Key() > turn.Key })
	items, err := s.items(ctx, wide, concerned, turn.Key)
	if err != nil {
		return nil, err
	}
	behind, err := s.leftBehind(ctx, v, turn, standing, own)
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(behind, maps.Keys(items))))), err
}

// widen returns a feed as it is when a turn's subject is let in, and how the viewer then stands to it. It lifts
// the other mutes too, or two turns that shut out the same post would each leave it to the other.
func (s *Service) widen(ctx context.Context, v *view, turn Change) (*view, relation.Relation, error) {
	subject, wide := turn.PostID, *v
	if wide.words = nil; subject == "" { // An account's own turn names what is also behind a muted word.
		return &wide, relation.Relation{}, nil
	}
	relations, err := s.deps.Graph.Relations(ctx, v.UserID, []id.ID{subject})
	standing := relation.Relation{Following: turn.Kind == Followed || relations[subject].Following, Private: relations[subject].Private}
	wide.muted, wide.reposters, wide.sources = nil, v.beforeMutes, maps.Clone(v.sources)
	if v.fedBy(turn) {
		wide.sources[subject] = true
	}
	if subject.Kind() == id.Channel {
		wide.channels = append(slices.Clone(v.channels), subject)
	} else if wide.sources[subject] && (standing.Following || !standing.Private) {
		wide.reposters = append(slices.Clone(v.beforeMutes), subject)
	}
	return &wide, standing, err
}

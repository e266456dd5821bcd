package social

import (
	"context"
	"errors"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/markup"
	"tidings/internal/relation"
	"tidings/internal/text"
)

// maxTerms, of each kind, bounds the work of reading one feed.
const maxTerms = 200

// TermKind is what a Term is for. Its values are stored, and name the arguments that take one.
type TermKind string

// The kinds of term.
const (
	FollowedTag TermKind = "tag"
	MutedWord   TermKind = "word"
)

// Term is a hashtag that an account follows, or a word or phrase that it has muted.
type Term struct {
	Kind     TermKind
	Key      string // The form that all its spellings share.
	Text     string // As it was last typed, without a leading #.
	End      End
	Position string
}

// Until returns when the term lapses, or nil.
func (t Term) Until() *time.Time { return t.End.Time() }

// FollowTag has the viewer follow a hashtag.
func (s *Service) FollowTag(ctx context.Context, viewer auth.Viewer, tag string) error {
	return s.addTerm(ctx, viewer, FollowedTag, tag, nil)
}

// MuteWord has the viewer mute a word or a phrase, in place of any earlier mute of it.
func (s *Service) MuteWord(ctx context.Context, viewer auth.Viewer, word string, until *time.Time) error {
	return s.addTerm(ctx, viewer, MutedWord, word, until)
}

func (s *Service) addTerm(ctx context.Context, viewer auth.Viewer, kind TermKind, typed string, until *time.Time) error {
	if err := viewer.Require(); err != nil {
		return err
	}
	term, err := readTerm(kind, typed)
	if err != nil {
		return err
	}
	if kind == FollowedTag && !markup.IsHashtag(term.Text) {
		return fault.Invalid("tag", "tag is not a hashtag, which is one word with a letter in it")
	}
	room := Room{Most: maxTerms, Now: s.deps.Now()}
	if term.End, err = endOf(until, room.Now); err != nil {
		return err
	}
	term.Position = s.deps.IDs.Key()
	err = s.deps.Store.AddTerm(ctx, viewer.UserID, term, room, s.termChanged(viewer.UserID, kind, term))
	if errors.Is(err, ErrNoRoom) {
		return fault.New(fault.LimitExceeded, "an account can have at most %d %ss: remove one first", maxTerms, kind)
	}
	return err
}

// RemoveTerm has the viewer unfollow a hashtag, or unmute a word.
func (s *Service) RemoveTerm(ctx context.Context, viewer auth.Viewer, kind TermKind, typed string) error {
	if err := viewer.Require(); err != nil {
		return err
	}
	term, err := readTerm(kind, typed)
	if err != nil {
		return err
	}
	return s.deps.Store.RemoveTerm(ctx, viewer.UserID, kind, term.Key, s.termChanged(viewer.UserID, kind, term))
}

func (s *Service) termChanged(user id.ID, kind TermKind, term Term) events.Event {
	if kind == FollowedTag {
		return s.interestsChanged(user, "", relation.TagChannel(term.Key))
	}
	return s.interestsChanged(user, "", "")
}

// Terms returns the viewer's terms of one kind, latest first.
func (s *Service) Terms(ctx context.Context, viewer auth.Viewer, kind TermKind) ([]Term, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	return s.deps.Store.Terms(ctx, viewer.UserID, kind, s.deps.Now())
}

// readTerm puts what was typed on one line, without stray space or a leading #.
func readTerm(kind TermKind, typed string) (Term, error) {
	clean := strings.Join(strings.Fields(strings.TrimLeft(strings.TrimSpace(typed), "#＃")), " ")
	if err := (text.Limit{Characters: 100, Bytes: 2 << 10}).Check(string(kind), clean); err != nil {
		return Term{}, err
	}
	key := text.Caseless(clean)
	if kind == MutedWord {
		key = markup.Comparable(clean)
	}
	if key == "" {
		return Term{}, fault.Invalid(string(kind), "%s is empty", kind)
	}
	return Term{Kind: kind, Key: key, Text: clean}, nil
}

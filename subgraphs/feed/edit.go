package feed

import (
	"cmp"
	"context"
	"slices"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
)

// maxEdits bounds a history by refusing edits. Dropping old versions would let an author hide them from moderators.
const maxEdits = 50

// EditStore is the part of a Store that keeps posts' histories.
type EditStore interface {
	// EditPost gives revise the post as it stands, and stores the result with its event, its channels and
	// the version that it replaces, all in one transaction. It does nothing if the post is deleted or
	// missing, or has been edited with this idempotency key. An empty key is none.
	EditPost(ctx context.Context, post id.ID, key string, revise Revise) error
	// Versions returns each post's earlier versions, oldest first.
	Versions(ctx context.Context, posts []id.ID) (map[id.ID][]Version, error)
}

// Revise returns an edited post, or nil to leave it as it is. It does no I/O, and may be called again.
type Revise func(before *Post) (after *Post, event events.Event, err error)

// Version is what a post said from one moment on.
type Version struct {
	Text           string    `json:"text"`
	ContentWarning string    `json:"contentWarning,omitempty"`
	Language       string    `json:"language,omitempty"`
	CreatedAt      time.Time `json:"createdAt"`
}

// Current returns what the post says now.
func (p *Post) Current() Version {
	return Version{p.Text, p.ContentWarning, p.Language, *cmp.Or(p.EditedAt, new(p.CreatedAt()))}
}

// Edit changes the wording of one of the viewer's posts.
func (s *Service) Edit(ctx context.Context, viewer auth.Viewer, postID id.ID, sent Wording, key string) (*Post, error) {
	if err := cmp.Or(viewer.Require(), checkKey(key)); err != nil {
		return nil, err
	}
	all, err := s.judgeAll(ctx, viewer, []id.ID{postID})
	if post := all[postID]; post.verdict < withheld {
		return nil, cmp.Or(err, errNoPost("id"))
	} else if post.AuthorID != viewer.UserID {
		return nil, fault.In("id", fault.Forbidden, "only its author can edit a post")
	}
	words, err := s.read(ctx, sent)
	if err != nil {
		return nil, err
	}
	if err := s.foretellUntagging(ctx, all[postID].Post, words); err != nil {
		return nil, err
	}
	err = s.deps.Store.EditPost(ctx, postID, key, func(before *Post) (*Post, events.Event, error) {
		after, err := words.edit(before, s.deps.Now())
		if after == nil {
			return nil, events.Event{}, err
		}
		return after, events.New(s.deps.IDs, after.editedFrom(before)), nil
	})
	if err != nil {
		return nil, err
	}
	return s.post(ctx, viewer, postID)
}

// edit returns nil if the post already says just this.
func (w wording) edit(before *Post, now time.Time) (*Post, error) {
	after := *before
	switch err := w.applyTo(&after); {
	case err != nil:
		return nil, err
	case before.TakenDown:
		return nil, fault.In("id", fault.Forbidden, "a post that has been taken down cannot be edited")
	case after.Current() == before.Current():
		return nil, nil
	case before.Edits >= maxEdits:
		return nil, fault.In("id", fault.LimitExceeded, "a post can be edited at most %d times", maxEdits)
	}
	after.Edits, after.EditedAt = before.Edits+1, new(now.UTC().Truncate(time.Millisecond))
	return &after, nil
}

func (p *Post) editedFrom(before *Post) events.PostChanged {
	change := p.Changed()
	change.Edited, change.Channels = true, id.Unique(append(change.Channels, before.Channels()...))
	change.MentionIDs = slices.DeleteFunc(slices.Clone(p.MentionIDs), func(account id.ID) bool { return slices.Contains(before.MentionIDs, account) })
	return change
}

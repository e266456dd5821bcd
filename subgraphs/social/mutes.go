package social

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tidings/internal/auth"
	"tidings/internal/events"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/page"
	"tidings/internal/relation"
)

// maxMutes bounds the work of reading one feed.
const maxMutes = 10_000

// MuteOptions is how an account is to be muted. The zero value mutes all of it, for good.
type MuteOptions struct {
	Until       *time.Time
	RepostsOnly bool
}

// Mute is how an account is muted.
type Mute struct {
	End         End
	RepostsOnly bool
}

// MutedAccount is an entry in the viewer's list of mutes.
type MutedAccount struct {
	*Account
	Mute
}

// Interests returns what the user wants in their feeds, and out of them. Tags and words are in text.Caseless form.
func (s *Service) Interests(ctx context.Context, user id.ID) (relation.Interests, error) {
	return s.deps.Store.Interests(ctx, user, s.deps.Now())
}

// Mute has the viewer mute an account, in place of any earlier mute of it.
func (s *Service) Mute(ctx context.Context, viewer auth.Viewer, target id.ID, options MuteOptions) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		room := Room{Most: maxMutes, Now: s.deps.Now()}
		end, err := endOf(options.Until, room.Now)
		if err != nil {
			return err
		}
		if before, err := s.standing(ctx, edge); err != nil || !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		err = s.deps.Store.Mute(ctx, edge, Mute{End: end, RepostsOnly: options.RepostsOnly}, room, s.interestsChanged(edge.From, "", edge.To))
		if errors.Is(err, ErrNoRoom) {
			return fault.New(fault.LimitExceeded, "an account can mute at most %d others", maxMutes)
		}
		return err
	})
}

// Unmute lifts the viewer's mute of an account. It returns nil for one that the viewer cannot look up.
func (s *Service) Unmute(ctx context.Context, viewer auth.Viewer, target id.ID) (*Account, error) {
	return s.change(ctx, viewer, target, func(edge Edge) error {
		if before, err := s.standing(ctx, edge); err != nil || !before.Muting && !before.MutingReposts && !before.Reachable() {
			return cmp.Or(err, errNoAccount())
		}
		return s.deps.Store.Unmute(ctx, edge, s.interestsChanged(edge.From, "", edge.To))
	})
}

// Muted returns a page of the viewer's mutes.
func (s *Service) Muted(ctx context.Context, viewer auth.Viewer, request page.Request) (page.Page[*MutedAccount], error) {
	if err := viewer.Require(); err != nil {
		return page.Page[*MutedAccount]{}, err
	}
	return page.Fill(ctx, viewer.UserID, request, s.deps.Store.Muted, page.For(viewer, s.mutedAccounts))
}

func (s *Service) mutedAccounts(ctx context.Context, viewer auth.Viewer, ids []id.ID) (map[id.ID]*MutedAccount, error) {
	mutes, err := s.deps.Store.Mutes(ctx, viewer.UserID, ids, s.deps.Now())
	if err != nil {
		return nil, err
	}
	accounts, err := s.Accounts(ctx, viewer, ids)
	muted := make(map[id.ID]*MutedAccount, len(mutes))
	for target, mute := range mutes {
		if account := accounts[target]; account != nil {
			muted[target] = &MutedAccount{account, mute}
		}
	}
	return muted, err
}

// endOf checks the argument until.
func endOf(until *time.Time, now time.Time) (End, error) {
	switch {
	case until == nil:
		return Never, nil
	case until.UnixMilli() <= now.UnixMilli():
		return 0, fault.Invalid("until", "until must be in the future")
	case until.UTC().Year() > 9999: // A DateTime could not show it.
		return 0, fault.Invalid("until", "until is too far off: leave it out to mute for good")
	}
	return End(until.UnixMilli()), nil
}

func (s *Service) interestsChanged(user, list, subject id.ID) events.Event {
	return events.New(s.deps.IDs, events.InterestsChanged{UserID: user, ListID: list, SubjectID: subject})
}

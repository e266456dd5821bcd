package notifications

import (
	"context"

	"tidings/internal/auth"
	"tidings/internal/id"
)

// Preference is how an account wants to be told of one kind. By default it is in every way.
type Preference struct {
	Kind  Kind `json:"kind"`
	Inbox bool `json:"inbox"`
	Push  bool `json:"push"`
}

// PreferenceChange leaves alone what is nil.
type PreferenceChange struct {
	Kind        Kind
	Inbox, Push *bool
}

// PreferenceStore is the part of a Store that keeps preferences.
type PreferenceStore interface {
	// SetPreference changes one. What has never been set is true.
	SetPreference(ctx context.Context, user id.ID, change PreferenceChange) error
	// Preferences returns those that the user has ever set.
	Preferences(ctx context.Context, user id.ID) ([]Preference, error)
}

// Preferences returns the user's preference for every kind.
func (s *Service) Preferences(ctx context.Context, user id.ID) (map[Kind]Preference, error) {
	set, err := s.deps.Store.Preferences(ctx, user)
	if err != nil {
		return nil, err
	}
	all := map[Kind]Preference{}
	for _, kind := range kinds() {
		all[kind] = Preference{Kind: kind, Inbox: true, Push: true}
	}
	for _, p := range set {
		all[p.Kind] = p
	}
	return all, nil
}

// OwnPreferences lists the viewer's, in the order of the kinds.
func (s *Service) OwnPreferences(ctx context.Context, viewer auth.Viewer) ([]*Preference, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	all, err := s.Preferences(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	var list []*Preference
	for _, kind := range kinds() {
		list = append(list, new(all[kind]))
	}
	return list, nil
}

// SetPreference changes one of the viewer's preferences, and returns it.
func (s *Service) SetPreference(ctx context.Context, viewer auth.Viewer, change PreferenceChange) (*Preference, error) {
	if err := viewer.Require(); err != nil {
		return nil, err
	}
	if err := s.deps.Store.SetPreference(ctx, viewer.UserID, change); err != nil {
		return nil, err
	}
	// Even if it is as it was: this may be the repeat of a call that got no further.
	if change.Inbox != nil {
		if err := s.changes.add(ctx, viewer.UserID, Change{Subject: everything}); err != nil {
			return nil, err
		}
	}
	all, err := s.Preferences(ctx, viewer.UserID)
	if err != nil {
		return nil, err
	}
	return new(all[change.Kind]), nil
}

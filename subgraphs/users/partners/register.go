package partners

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/quota"
	"tidings/internal/text"
)

const (
	maxName   = 64
	maxPoints = 1_000_000_000_000
	maxWindow = 31 * 24 * time.Hour
)

// Terms are what an operator allows a partner. A nil field leaves things as they are.
type Terms struct {
	Scopes []string
	Points *int
	Window *time.Duration
	Title  *string
	// RedirectURIs replace those that it has.
	RedirectURIs []string
}

func (t Terms) apply(p *Partner) error {
	if t.Points != nil {
		p.Quota.Points = *t.Points
	}
	if t.Window != nil {
		p.Quota.Window = *t.Window
	}
	var scopes, redirects error
	if t.Scopes != nil {
		p.Scopes, scopes = cleanScopes(t.Scopes)
	}
	if t.RedirectURIs != nil {
		p.App.RedirectURIs, redirects = cleanRedirects(t.RedirectURIs)
	}
	if t.Title != nil {
		p.App.Title = strings.Join(strings.Fields(*t.Title), " ")
	}
	return cmp.Or(scopes, redirects, p.App.check(), checkQuota(p.Quota))
}

func checkQuota(q quota.Policy) error {
	switch {
	case q.Points < 1 || q.Points > maxPoints:
		return fault.Invalid("quota", "the quota must be from 1 to %d points", maxPoints)
	case q.Window < time.Second || q.Window > maxWindow || q.Window%time.Second != 0:
		return fault.Invalid("window", "the window must be whole seconds, from 1s to %.0fh", maxWindow.Hours())
	}
	return nil
}

func nameKey(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }

// Kind is what a partner is for good.
type Kind struct{ FirstParty, Public bool }

// Create adds a partner. Its secret is not kept, and so can be shown only now.
func (s *Service) Create(ctx context.Context, name string, kind Kind, terms Terms) (Credentials, error) {
	partner := Partner{
		ID: s.deps.IDs.New(id.Client), Name: nameKey(name), FirstParty: kind.FirstParty, App: App{Public: kind.Public}, Version: 1,
		Scopes: []string{auth.ScopeRead}, Quota: quota.Policy{Points: 50_000, Window: time.Minute},
	}
	odd := func(r rune) bool { return !text.InHandle(r) && r != '-' && r != '.' }
	if partner.Name == "" || len(partner.Name) > maxName || strings.ContainsFunc(partner.Name, odd) {
		return Credentials{}, fault.Invalid("name", "a name is 1 to %d letters from A to Z, digits, dots, hyphens and underscores, and %q is not", maxName, name)
	}
	if err := terms.apply(&partner); err != nil {
		return Credentials{}, err
	}
	credentials := s.addSecret(&partner)
	err := s.deps.Store.CreatePartner(ctx, partner)
	if errors.Is(err, ErrNameTaken) {
		err = fault.In("name", fault.Conflict, "there is already a partner called %s", partner.Name)
	}
	return credentials, err
}

// List returns every partner, by name.
func (s *Service) List(ctx context.Context) ([]Partner, error) { return s.deps.Store.Partners(ctx) }

// Named returns a partner, which may be revoked.
func (s *Service) Named(ctx context.Context, name string) (Partner, error) {
	all, err := s.List(ctx)
	if err != nil {
		return Partner{}, err
	}
	at := slices.IndexFunc(all, func(p Partner) bool { return p.Name == nameKey(name) })
	if at < 0 {
		return Partner{}, fault.In("name", fault.NotFound, "there is no partner called %q", name)
	}
	return all[at], nil
}

// Update changes a partner's terms. They bind the tokens that it already has.
func (s *Service) Update(ctx context.Context, name string, terms Terms) error {
	return s.changeLive(ctx, name, func(change *Change) error { return terms.apply(&change.Partner) })
}

// Revoke ends a partner's secrets, tokens and streams, its users' included. Nobody can run its operations any more.
func (s *Service) Revoke(ctx context.Context, name string) error {
	return s.change(ctx, name, func(change *Change) error {
		change.Partner.Secrets = nil
		return nil
	})
}

func (s *Service) changeLive(ctx context.Context, name string, edit func(*Change) error) error {
	return s.change(ctx, name, func(change *Change) error {
		if change.Partner.Revoked() {
			return fault.New(fault.Conflict, "%s has been revoked: create a partner with another name", change.Partner.Name)
		}
		return edit(change)
	})
}

// change calls edit again whenever another writer has got in first.
func (s *Service) change(ctx context.Context, name string, edit func(*Change) error) error {
	for {
		partner, err := s.Named(ctx, name)
		if err != nil {
			return err
		}
		change := Change{Partner: partner}
		if err := edit(&change); err != nil {
			return err
		}
		applied, err := s.deps.Store.ChangePartner(ctx, change)
		if err != nil {
			return err
		}
		if applied {
			return s.deps.Bus.Signal(context.WithoutCancel(ctx), topic(partner.ID))
		}
	}
}

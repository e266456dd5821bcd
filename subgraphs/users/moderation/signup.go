package moderation

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/internal/idempotency"
	"tidings/internal/text"
	"tidings/subgraphs/users"
)

// Mode is who may sign up.
type Mode string

// The values of the SignUpMode enum.
const (
	Anyone  Mode = "OPEN"
	Invited Mode = "INVITE"
	Nobody  Mode = "CLOSED"
)

// Mode returns who may sign up.
func (s *Service) Mode() Mode { return s.deps.Mode }

// SignUp makes an account and signs in to it, if the site lets the applicant in. A repeat of its
// key signs in to that account, and takes no further use of an invitation.
func (s *Service) SignUp(ctx context.Context, applicant users.Applicant, code, idempotencyKey string) (_ *users.Grant, err error) {
	if applicant.Key, err = idempotency.Parse("signUp", idempotencyKey); err != nil {
		return nil, err
	}
	if first, err := s.deps.Users.SignedUp(ctx, applicant); first != nil || err != nil {
		return first, err
	}
	grant, err := s.admit(ctx, applicant, code)
	if fault.Is(err, fault.Conflict) || fault.Is(err, fault.Forbidden) { // It may have lost a race with its own repeat.
		if first, err := s.deps.Users.SignedUp(ctx, applicant); first != nil || err != nil {
			return first, err
		}
	}
	return grant, err
}

func (s *Service) admit(ctx context.Context, applicant users.Applicant, code string) (*users.Grant, error) {
	switch {
	case s.deps.Mode == Anyone:
		return s.deps.Users.SignUp(ctx, applicant)
	case s.deps.Mode != Invited:
		return nil, fault.New(fault.Forbidden, "this site is closed to new accounts")
	case strings.TrimSpace(code) == "":
		return nil, fault.In("invitation", fault.Forbidden, "signing up to this site takes an invitation")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), finishWithin)
	defer cancel()
	// The use is counted first, so that no race and no crash lets one account too many in.
	invitation, err := s.deps.Store.Spend(ctx, hashCode(code), s.deps.Now())
	if invitation == nil {
		return nil, cmp.Or(err, errBadInvitation())
	}
	if err := s.vouched(ctx, invitation); err != nil {
		return nil, errors.Join(err, s.deps.Store.Refund(ctx, invitation.ID))
	}
	grant, err := s.deps.Users.SignUp(ctx, applicant)
	if ctx := context.WithoutCancel(ctx); err != nil && s.madeNothing(ctx, applicant, err) {
		err = errors.Join(err, s.deps.Store.Refund(ctx, invitation.ID))
	}
	return grant, err
}

func errBadInvitation() error {
	return fault.In("invitation", fault.Forbidden, "this invitation is mistyped, used up, expired or revoked")
}

// vouched refuses an invitation whose maker is no longer an admin in good standing.
func (s *Service) vouched(ctx context.Context, invitation *Invitation) error {
	if invitation.CreatorID == "" {
		return nil
	}
	accounts, err := s.accounts(ctx, invitation.CreatorID)
	if creator := accounts[invitation.CreatorID]; creator == nil || creator.Standing != users.Active || creator.Role != auth.Admin {
		return cmp.Or(err, errBadInvitation())
	}
	return nil
}

// madeNothing reports whether a failed sign-up left no account. An outage can strike after the commit.
func (s *Service) madeNothing(ctx context.Context, applicant users.Applicant, failure error) bool {
	if !fault.Is(failure, fault.Unavailable) && !fault.Is(failure, fault.Internal) {
		return true
	}
	_, err := s.Find(ctx, applicant.Handle)
	return fault.Is(err, fault.NotFound)
}

// Find returns the account that has a handle, in any standing. It is for commands.
func (s *Service) Find(ctx context.Context, handle string) (id.ID, error) {
	found, err := s.deps.Users.Resolve(ctx, []string{handle})
	user := found[text.HandleKey(handle)]
	if user == "" {
		return "", cmp.Or(err, fault.New(fault.NotFound, "no account has the handle %q", text.Handle(handle)))
	}
	return user, nil
}

// Create makes an account for a command, whoever may sign up. The account has no ID until it is
// made, so it is the second entry, that of its role, which names it.
func (s *Service) Create(ctx context.Context, applicant users.Applicant, rank Rank) (*Account, error) {
	role, err := rank.role()
	if err != nil {
		return nil, err
	}
	if _, err := s.Find(ctx, applicant.Handle); !fault.Is(err, fault.NotFound) {
		return nil, cmp.Or(err, fault.New(fault.Conflict, "the handle %s is taken", text.Handle(applicant.Handle)))
	}
	var account *Account
	err = s.logged(ctx, Operator(), Entry{Action: CreateAccount}, func(ctx context.Context) error {
		grant, err := s.deps.Users.SignUp(ctx, applicant)
		if err != nil {
			return err
		}
		account = summary(grant.User)
		account.Role = rank
		// Nobody holds the login session that signing up has started.
		return errors.Join(s.deps.Users.RevokeOthers(ctx, auth.Viewer{UserID: account.UserID}), s.appoint(ctx, Operator(), account.UserID, role))
	})
	return account, err
}

package moderation

import (
	"context"
	"slices"
	"strings"

	"tidings/internal/auth"
	"tidings/internal/cache"
	"tidings/internal/fault"
	"tidings/internal/id"
	"tidings/subgraphs/users"
)

// Rank is an auth.Role as the API and the audit log name it.
type Rank string

// The values of the AccountRole enum.
const (
	Member    Rank = "MEMBER"
	Moderator Rank = "MODERATOR"
	Admin     Rank = "ADMIN"
)

func rankOf(role auth.Role) Rank {
	if role == auth.Member {
		return Member
	}
	return Rank(strings.ToUpper(string(role)))
}

func (r Rank) role() (auth.Role, error) {
	role, known := map[Rank]auth.Role{Member: auth.Member, Moderator: auth.Moderator, Admin: auth.Admin}[r]
	if !known {
		return "", fault.Invalid("role", "the roles are member, moderator and admin, and %q is not among them", strings.ToLower(string(r)))
	}
	return role, nil
}

// operator is stored for no account, so no token has it.
const operator auth.Role = "operator"

// Operator returns the viewer of a command, who has no account and outranks all that do.
func Operator() auth.Viewer { return auth.Viewer{Role: operator} }

func height(role auth.Role) int {
	return slices.Index([]auth.Role{auth.Member, auth.Moderator, auth.Admin, operator}, role)
}

// Staff reports whether a role may review what has been reported.
func Staff(role auth.Role) bool { return height(role) >= height(auth.Moderator) }

// RankShown returns an account's role if the viewer is its owner or staff, and otherwise nil.
func RankShown(viewer auth.Viewer, user *users.User) *Rank {
	if user.Shown < users.Whole && !Staff(viewer.Role) {
		return nil
	}
	return new(rankOf(user.Role))
}

func require(viewer auth.Viewer, least auth.Role) error {
	if height(viewer.Role) >= height(least) {
		return nil
	}
	if err := viewer.RequireOwner(); err != nil {
		return err
	}
	return fault.New(fault.Forbidden, "this needs the role %s", least)
}

// subordinate returns an account that the viewer outranks, as its store has it now.
func (s *Service) subordinate(ctx context.Context, viewer auth.Viewer, field string, user id.ID) (*users.User, error) {
	accounts, err := s.accounts(cache.Bypass(ctx), user)
	switch account := accounts[user]; {
	case err != nil:
		return nil, err
	case account == nil:
		return nil, errNone(field)
	case user == viewer.UserID || height(account.Role) >= height(viewer.Role):
		return nil, fault.In(field, fault.Forbidden, "staff can act only on accounts with a lower role than their own")
	default:
		return account, nil
	}
}

// errNone says that there is nothing of the kind that the field names.
func errNone(field string) error {
	kind := map[string]string{"userId": "account", "postId": "post", "reportId": "report", "invitationId": "invitation"}[field]
	return fault.In(field, fault.NotFound, "there is no such %s", kind)
}

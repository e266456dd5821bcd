package auth

import (
	"slices"
	"strings"
)

// The scopes.
const (
	ScopeOpenID        = "openid"
	ScopeProfile       = "profile"
	ScopeEmail         = "email"
	ScopeOffline       = "offline_access"
	ScopeRead          = "read"
	ScopeWrite         = "write"
	ScopeFollow        = "follow"
	ScopeNotifications = "notifications"
	ScopeSearch        = "search"
)

const (
	// UserScopes are those that a user can grant an app.
	UserScopes Scope = "email follow notifications offline_access openid profile read write"
	// PartnerScopes are those of a client that acts for itself.
	PartnerScopes Scope = "read search"
	// AllScopes are those of both kinds.
	AllScopes = UserScopes + " " + ScopeSearch
)

// ScopeOf returns a set of the scopes, and of any that they imply. A mutation's payload and a notification
// lead on to all that their account can see, so nothing grants those without read.
func ScopeOf(scopes ...string) Scope {
	all := strings.Fields(strings.Join(scopes, " "))
	if slices.ContainsFunc([]string{ScopeWrite, ScopeFollow, ScopeNotifications}, func(scope string) bool { return slices.Contains(all, scope) }) {
		all = append(all, ScopeRead)
	}
	slices.Sort(all)
	return Scope(strings.Join(slices.Compact(all), " "))
}

// List returns the scopes in the set.
func (s Scope) List() []string { return strings.Fields(string(s)) }

// Within returns the scopes that the limit has too.
func (s Scope) Within(limit Scope) Scope {
	return Scope(strings.Join(slices.DeleteFunc(s.List(), func(scope string) bool { return !limit.Has(scope) }), " "))
}

// Covers reports whether the set holds all of another.
func (s Scope) Covers(other Scope) bool {
	return !slices.ContainsFunc(other.List(), func(scope string) bool { return !s.Has(scope) })
}

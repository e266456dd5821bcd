package partners

import (
	"slices"
	"strings"

	"tidings/internal/fault"
)

// The scopes. They are judged by an operation's root fields; its approval bounds the rest.
const (
	// ScopeRead allows all that can be read without an account.
	ScopeRead = "read"
	// ScopeSearch allows only the part of that which starts from a search.
	ScopeSearch = "search"
)

// Scopes returns every scope.
func Scopes() []string { return []string{ScopeRead, ScopeSearch} }

// cleanScopes takes scopes in any letter case, and several in one string.
func cleanScopes(typed []string) ([]string, error) {
	scopes := strings.Fields(strings.ToLower(strings.Join(typed, " ")))
	slices.Sort(scopes)
	if len(scopes) == 0 || slices.ContainsFunc(scopes, func(scope string) bool { return !slices.Contains(Scopes(), scope) }) {
		return nil, fault.Invalid("scope", "the scopes are %s, and %q is not among them", strings.Join(Scopes(), ", "), strings.Join(typed, ","))
	}
	return slices.Compact(scopes), nil
}

// Operation is what the rules ask of a valid operation.
type Operation struct {
	Kind   string // query, mutation or subscription.
	Name   string
	Fields []string // The names of its root fields.
}

// NeedsAccount reports whether a root field of a query or subscription answers only those who are signed in.
func NeedsAccount(field string) bool {
	return slices.Contains([]string{"blockedUsers", "homeFeed", "homeFeedEvents", "notifications", "sessions"}, field)
}

// allow refuses an operation that a partner's token with these scopes cannot run.
func allow(scopes []string, op Operation) error {
	if op.Kind == "mutation" {
		return fault.New(fault.Forbidden, "a partner can run no mutation")
	}
	for _, field := range op.Fields {
		switch searches := field == "searchPosts" || field == "searchUsers"; {
		case NeedsAccount(field):
			return fault.New(fault.Forbidden, "%s needs an account, and a partner has none", field)
		case field == "__typename", slices.Contains(scopes, ScopeRead), searches && slices.Contains(scopes, ScopeSearch):
		default:
			return fault.New(fault.Forbidden, "%s needs the scope %s", field, ScopeRead)
		}
	}
	return nil
}

package partners

import (
	"strings"

	"tidings/internal/auth"
	"tidings/internal/fault"
)

// Scope returns all that the partner may be granted.
func (p Partner) Scope() auth.Scope { return auth.Scope(strings.Join(p.Scopes, " ")) }

// cleanScopes takes scopes in any letter case, and several in one string.
func cleanScopes(typed []string) ([]string, error) {
	scope := auth.ScopeOf(strings.ToLower(strings.Join(typed, " ")))
	if scope == "" || !auth.AllScopes.Covers(scope) {
		return nil, fault.Invalid("scope", "the scopes are %s, and %q is not among them", strings.Join(auth.AllScopes.List(), ", "), strings.Join(typed, ","))
	}
	return scope.List(), nil
}

// Operation is what the rules ask of a valid operation.
type Operation struct {
	Kind  string // query, mutation or subscription.
	Name  string
	Needs []auth.Need // Those of its root fields.
}

// allow refuses an operation that a token with these scopes cannot run, for an account or for none.
func allow(scope auth.Scope, account bool, op Operation) error {
	if op.Kind == "mutation" && !account {
		return fault.New(fault.Forbidden, "a partner can run no mutation, except as an app that a user has signed in to")
	}
	for _, need := range op.Needs {
		if err := need.Check(scope, account); err != nil {
			return err
		}
	}
	return nil
}

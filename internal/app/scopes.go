package app

import (
	"net/http"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"tidings/internal/auth"
	"tidings/internal/fault"
)

type rootField struct{ kind, name string }

// rootFields returns those of the built-in subgraphs.
func (s *services) rootFields() map[rootField]bool {
	fields := map[rootField]bool{}
	for _, executable := range s.schemas() {
		schema := executable.Schema()
		for kind, root := range map[string]*ast.Definition{"query": schema.Query, "mutation": schema.Mutation, "subscription": schema.Subscription} {
			for i := 0; root != nil && i < len(root.Fields); i++ {
				fields[rootField{kind, root.Fields[i].Name}] = true
			}
		}
	}
	return fields
}

// needs returns what a client's token must have for the root fields of an operation.
func (a *App) needs(kind string, fields []string) []auth.Need {
	own, needs := a.services.oauth.ownFields(), make([]auth.Need, len(fields))
	for i, field := range fields {
		if needs[i] = auth.OutsideNeed(kind, field); own[rootField{kind, field}] || strings.HasPrefix(field, "__") {
			needs[i] = auth.FieldNeed(kind, field)
		}
	}
	return needs
}

// needing holds an admitted client to the need of a route that the gateway does not serve.
func (a *App) needing(need auth.Need, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := auth.From(r.Context()).Meets(need); err != nil {
			fault.Respond(w, r, a.Log, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

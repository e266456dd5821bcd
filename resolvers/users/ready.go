package users

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"tidings/internal/id"
	"tidings/internal/ready"
	"tidings/loaders"
	"tidings/subgraphs/users"
)

// withReady has profiles written from fragments.
func withReady(schema graphql.ExecutableSchema, service *users.Service) ready.Schema {
	user := &ready.Type[users.User]{Name: "User", Entity: &ready.Entity[users.User]{
		ID: func(u *users.User) id.ID { return u.ID }, Load: loaders.AsViewer(service.Users),
		Fixed:   strings.Fields("id handle displayName bio createdAt avatar avatar.id private"),
		Version: func(u *users.User) (int64, bool) { return u.Version, true },
	}}
	return ready.Schema{ExecutableSchema: schema, Entities: []ready.Entities{ready.EntitiesOf(user)}}
}

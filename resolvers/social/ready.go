package social

import (
	"github.com/99designs/gqlgen/graphql"

	"tidings/internal/ready"
	"tidings/loaders"
	"tidings/subgraphs/social"
)

// withReady has an account's counts, and how the viewer stands to it, written directly. None of it is fixed.
func withReady(schema graphql.ExecutableSchema, service *social.Service) ready.Schema {
	account := &ready.Type[social.Account]{
		Name: "User",
		Fields: map[string]ready.Field[social.Account]{
			"id":              ready.Text(accountID),
			"followerCount":   ready.LoadedInt(accountID, service.Counts, func(c social.Counts) int { return c.Followers }),
			"followingCount":  ready.LoadedInt(accountID, service.Counts, func(c social.Counts) int { return c.Following }),
			"viewerFollows":   ready.Bool(func(a *social.Account) bool { return a.Relation.Following }),
			"followsViewer":   ready.Bool(func(a *social.Account) bool { return a.Relation.FollowedBy }),
			"viewerRequested": ready.Bool(func(a *social.Account) bool { return a.Relation.Requested }),
			"viewerBlocks":    ready.Bool(func(a *social.Account) bool { return a.Relation.Blocking }),
			"viewerMutes":     ready.Bool(func(a *social.Account) bool { return a.Relation.Muting }),
		},
		Entity: &ready.Entity[social.Account]{ID: accountID, Load: loaders.AsViewer(service.Accounts)},
	}
	return ready.Schema{ExecutableSchema: schema, Entities: []ready.Entities{ready.EntitiesOf(account)}}
}

package app

import (
	"context"

	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/sqlitedb"
	"tidings/subgraphs/users/moderation"
)

type moderationStores struct{}

func (s *moderationStores) openSQLite(context.Context, *sqlitedb.DB) error { return nil }

func (s *moderationStores) connectMongo(*mongodb.DB) {}

func (a *App) linkModeration(*services, *id.Source) *moderation.Service {
	return new(moderation.Service)
}

func (a *App) runAccountTask(context.Context, control.Account) (string, error) { return "", nil }

package app

import (
	"context"

	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/sqlitedb"
)

type oauthStores struct{}

func (s *oauthStores) openSQLite(context.Context, *sqlitedb.DB) error { return nil }

func (s *oauthStores) connectMongo(*mongodb.DB) {}

type oauthServices struct{}

func (a *App) linkOAuth(*services, *id.Source) oauthServices { return oauthServices{} }

func (a *App) sweepOAuth(context.Context) error { return nil }

func (a *App) runOAuthTask(context.Context, control.OAuth) (string, error) { return "", nil }

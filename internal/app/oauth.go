package app

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"tidings/gateway"
	"tidings/internal/auth"
	"tidings/internal/control"
	"tidings/internal/id"
	"tidings/internal/mongodb"
	"tidings/internal/secrets"
	"tidings/internal/sqlitedb"
	"tidings/internal/vault"
	"tidings/subgraphs/users/oauth"
	oauthmongo "tidings/subgraphs/users/oauth/mongo"
	"tidings/subgraphs/users/oauth/outside"
	oauthsqlite "tidings/subgraphs/users/oauth/sqlite"
	"tidings/subgraphs/users/pages"
)

type oauthStores struct{ oauth.Store }

func (s *oauthStores) openSQLite(ctx context.Context, db *sqlitedb.DB) (err error) {
	s.Store, err = oauthsqlite.Open(ctx, db)
	return err
}

func (s *oauthStores) connectMongo(db *mongodb.DB) { s.Store = oauthmongo.New(db) }

type oauthServices struct {
	*oauth.Service
	outside   *outside.Issuer // Nil if the settings name none.
	ownFields func() map[rootField]bool
}

func (a *App) linkOAuth(s *services, ids *id.Source) oauthServices {
	linked := oauthServices{ownFields: sync.OnceValue(s.rootFields), Service: oauth.New(oauth.Deps{
		Issuer: a.baseURL(), Store: a.stores.oauth, Users: s.users, Partners: s.partners, Tokens: s.tokens,
		Codes: a.secrets.Key(secrets.RefreshTokens), Keys: a.vaultFor(secrets.SigningKeys), Now: a.Now,
	})}
	if cfg := a.config.OAuth; cfg.Issuer != "" {
		linked.outside = outside.New(outside.Deps{
			URL: cfg.Issuer, Audience: cfg.Audience, Links: a.stores.oauth, Users: s.users, Index: a.secrets.Key(secrets.LookUpIndex), IDs: ids, Now: a.Now,
		})
	}
	return linked
}

func (a *App) vaultFor(purpose secrets.Purpose) *vault.Vault {
	return vault.New([]secrets.DataKey{{Secret: a.secrets.Key(purpose)}}, a.Now)
}

func (a *App) mountOAuth(mux *http.ServeMux, limits limits) {
	provider := a.services.oauth.Service
	provider.Mount(mux, oauth.Transport{Wait: limits.tokenWait, Log: a.Log, Admit: func(ctx context.Context, token string) (auth.Viewer, error) {
		viewer, _, err := a.admitToken(ctx, token)
		return viewer, err
	}})
	pages.Mount(mux, pages.Deps{
		BaseURL: a.baseURL(), Users: a.services.users, OAuth: provider, Vault: a.vaultFor(secrets.OAuthState), Wait: limits.formWait, Now: a.Now, Log: a.Log,
		Origin: func(r *http.Request) auth.Origin {
			return a.origin(gateway.Caller{Header: r.Header, RemoteAddr: r.RemoteAddr})
		},
	})
}

func (a *App) sweepOAuth(ctx context.Context) error { return a.services.oauth.Sweep(ctx) }

func (a *App) runOAuthTask(ctx context.Context, task control.OAuth) (string, error) {
	if task.RotateKeys == nil {
		return "", errors.New("the running server does not know this command: use its binary, or stop it")
	}
	from, err := a.services.oauth.RotateKeys(ctx, task.RotateKeys.After, task.RotateKeys.Revoke)
	return fmt.Sprintf("Published a new key, which signs ID tokens from %s.", from.UTC().Format(time.RFC3339)), err
}

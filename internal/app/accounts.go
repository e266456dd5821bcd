package app

import (
	"strings"

	"tidings/internal/auth"
	"tidings/internal/demo"
	"tidings/internal/id"
	"tidings/internal/mail"
	"tidings/internal/relation"
	"tidings/internal/secrets"
	"tidings/subgraphs/users"
)

// openMail returns nil for a site that sends no mail.
func (a *App) openMail() (mail.Sender, error) {
	switch {
	case a.config.SMTP.Address != "":
		return mail.SMTP(a.config.SMTP)
	case a.config.Demo:
		return mail.Print(a.Out), nil
	default:
		return nil, nil
	}
}

func (a *App) linkUsers(relations relation.Reader, photos users.Photos, tokens *auth.Tokens, ids *id.Source) *users.Service {
	st, key := a.stores, a.secrets.Key
	deps := users.Deps{
		Store: st.users, Sessions: st.sessions, Relations: relations, Photos: photos, Tokens: tokens, Vault: a.vault, Mail: a.mail,
		Keys:     users.Keys{Refresh: key(secrets.RefreshTokens), Links: key(secrets.MailedLinks), Index: key(secrets.LookUpIndex)},
		Settings: users.Settings{BaseURL: a.baseURL()},
		Bus:      st.bus, IDs: ids, Now: a.Now,
	}
	if !a.config.NoRateLimits {
		deps.Failures = st.quotas
	}
	if !a.config.Demo { // The demo's accounts stay in the stores, and its password has been printed.
		deps.Settings.BarredPassword = demo.Password(key(secrets.DemoPassword))
	}
	return users.New(deps)
}

// baseURL is the public URL with no slash at its end. A process that was given none has no use for it.
func (a *App) baseURL() string { return strings.TrimRight(a.config.PublicURL, "/") }

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/sqlitedb"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

func TestNoStoreOrLogHoldsAnEmailAPasswordOrAToken(t *testing.T) {
	t.Parallel()
	site, mailbox := testrig.Start(t), testrig.NewMailbox(t)
	site.Stop()
	var log bytes.Buffer
	server := binary(t).Spawn(testrig.Logging(t, &log), slices.Concat([]string{"serve", "--log-level=debug", "--rate-limit-anonymous=100000"}, site.Flags, mailbox.Flags)...)
	handle, mailboxName, password, wrong := word(), word(), word(), word()
	email, visitor := mailboxName+"@example.org", server.Anonymous()

	mailbox.Busy.Store(1) // A failed delivery is logged, and waits in the queue.
	visitor.Do(signUp, vars{"input": vars{"handle": handle, "password": password, "email": email}})
	visitor.Refused(signUp, vars{"input": vars{"handle": "second", "password": password, "email": email}})
	visitor.Refused(signInWithCode, vars{"login": email, "password": wrong})
	visitor.Refused(signInWithCode, vars{"login": password, "password": email})
	owner := server.SignIn(email, password)
	access := strings.TrimPrefix(owner.Header.Get("Authorization"), "Bearer ")
	refreshed := visitor.Do(`mutation($token: String!) { refreshSession(refreshToken: $token) { refreshToken } }`, vars{"token": owner.RefreshToken})
	mailed := mailbox.Next().Token
	visitor.Do(verifyEmail, vars{"token": mailed})
	export := owner.Do(exportAccount, vars{"password": password}).Get("exportAccount.url").Str
	require.Equal(t, http.StatusOK, visitor.Fetch(http.MethodGet, export, nil).Status)
	secret := owner.Do(`mutation($password: String!) { startTwoFactor(password: $password) { secret } }`, vars{"password": password}).Get("startTwoFactor.secret").Str
	recovery := owner.Do(`mutation($code: String!) { confirmTwoFactor(code: $code) { codes } }`, vars{"code": contract.Must(totp.GenerateCode(secret, time.Now()))(t)})

	all := strings.Join([]string{email, password, access, owner.RefreshToken, secret}, " ")
	visitor.Refused(fmt.Sprintf(`mutation { signIn(input: {login: %q, password: %q`, email, password))
	visitor.Refused(fmt.Sprintf(`mutation { signIn(input: %q) { accessToken } }`, all))
	visitor.Refused(signInWithCode, vars{"login": []string{all}, "password": vars{all: all}})
	visitor.With("Authorization", "Bearer "+access+"x").Refused(`{ me { id } }`)
	for _, path := range []string{"/graphql", "/media", "/oauth/token", "/account/export", "/nowhere"} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			response := owner.With("Content-Type", "application/json").Fetch(method, path+"?token="+url.QueryEscape(all), []byte(`{"query": "`+all))
			assert.GreaterOrEqual(t, response.Status, http.StatusBadRequest, path)
		}
	}

	// The random ends of tokens, since their starts name sessions and accounts.
	secrets := []string{mailboxName, password, wrong, secret, recovery.Get("confirmTwoFactor.codes.0").Str}
	for _, token := range []string{access, owner.RefreshToken, refreshed.Get("refreshSession.refreshToken").Str, mailed, export} {
		secrets = append(secrets, token[len(token)-20:])
	}
	require.True(t, site.Search(handle).In(store("users.db", "mongo accounts"), handle), "the scan finds what is stored in the clear")
	assert.Empty(t, site.Search(secrets...))
	require.NoError(t, server.Stop())
	assert.Empty(t, site.Search(secrets...))
	require.Contains(t, log.String(), "event will be retried")
	require.Contains(t, log.String(), `level=WARN msg="request error"`, "the OAuth library writes to the same log")
	for _, secret := range secrets {
		assert.NotContains(t, strings.ToLower(log.String()), strings.ToLower(secret))
	}
}

func TestAnEmailFromBeforeEncryptionLeavesTheFiles(t *testing.T) {
	t.Parallel()
	if stacktest.Enabled() {
		t.Skip("this is about SQLite's files")
	}
	site, name := testrig.Start(t), word()
	site.SignUp("early")
	site.Stop()
	db := contract.Must(sqlitedb.Open(t.Context(), filepath.Join(contract.Must(config.Parse(site.Flags...))(t).Data, "users.db"), sqlitedb.Options{}))(t)
	contract.Must(db.Exec(t.Context(), "UPDATE users SET email = ?1, email_key = ?1", name+"@example.org"))(t)
	require.NoError(t, db.Close())
	require.NotEmpty(t, site.Search(name))

	site.Restart()

	testrig.Until(t, "no file holds it", func() bool { return len(site.Search(name)) == 0 })
	site.SignIn(name+"@example.org", testrig.Password)
}

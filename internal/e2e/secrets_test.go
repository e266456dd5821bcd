package e2e

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/config"
	"tidings/internal/contract"
	"tidings/internal/testrig"
)

func TestTheKeyOfStoredValuesIsRotated(t *testing.T) {
	t.Parallel()
	site := testrig.Start(t)
	reader := signUpWithEmail(site, "reader", "reader@example.org")
	run := func(args ...string) (string, error) {
		stdout, stderr, err := binary(t).Run(t, slices.Concat(args, site.Flags)...)
		return stdout + stderr, err
	}
	contract.Must(run("secrets", "rotate"))(t)
	_, err := run("secrets", "retire")
	require.Error(t, err, "the old key is still needed")

	site.Restart()
	assert.Contains(t, contract.Must(run("jobs", "run", "reencrypt"))(t), "under key 1")
	contract.Must(run("secrets", "retire"))(t)

	site.Restart()
	assert.Equal(t, "reader@example.org", reader.Do(`{ me { email } }`).Get("me.email").Str)
	assert.Equal(t, reader.ID, site.SignIn("reader@example.org", testrig.Password).ID)
}

func TestAccountsThatHaveLostTheirSecretsGetNoNewOnesUnasked(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	run := func(args ...string) (string, error) {
		_, stderr, err := binary(t).Run(t, append(args, "--data", data)...)
		return stderr, err
	}
	contract.Must(run("account", "create", "ada"))(t)
	require.NoError(t, os.Remove(filepath.Join(data, "secrets.json")))

	stderr, err := run("account", "suspend", "ada")
	require.Error(t, err)
	assert.Contains(t, stderr, "secrets.json is missing")

	contract.Must(run("secrets", "create"))(t)
	contract.Must(run("account", "suspend", "ada"))(t)
}

func TestAServerRefusesSecretsThatOthersCanRead(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "keys", "secrets.json")
	_, _, err := binary(t).Run(t, "secrets", "create", "--secrets-file", file)
	require.NoError(t, err)
	require.NoError(t, os.Chmod(file, 0o640)) //nolint:gosec // That is the fault.

	_, stderr, err := binary(t).Run(t, "serve", "--listen=127.0.0.1:0", "--secrets-file", file)
	require.Error(t, err)
	assert.Contains(t, stderr, "chmod 600")
}

func TestAServerSpeaksTLSAndHTTP2(t *testing.T) {
	t.Parallel()
	certificate := testrig.Certificate(t)
	server := binary(t).Spawn(t, "serve", "--tls-cert-file", certificate)
	require.True(t, strings.HasPrefix(server.URL, "https://"), server.URL)
	transport := &http.Transport{TLSClientConfig: contract.Must(config.TLS{CAFile: certificate}.Load())(t), ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()

	response, err := (&http.Client{Transport: transport}).Get(server.URL + "/graphql?query={__typename}")
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, "HTTP/2.0", response.Proto)
	assert.JSONEq(t, `{"data": {"__typename": "Query"}}`, string(contract.Must(io.ReadAll(response.Body))(t)))
}

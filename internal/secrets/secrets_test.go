package secrets_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"filippo.io/age"
	"filippo.io/age/armor"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/secrets"
)

func TestProcessesThatStartTogetherShareOnePrivateSecret(t *testing.T) {
	path, loaded := filepath.Join(t.TempDir(), "secrets.json"), make([]secrets.Secrets, 8)
	var starts sync.WaitGroup
	for i := range loaded {
		starts.Go(func() {
			var err error
			loaded[i], err = secrets.File{Path: path}.Ensure()
			assert.NoError(t, err)
		})
	}
	starts.Wait()

	for _, s := range loaded {
		assert.Equal(t, loaded[0].Key(secrets.AccessTokens), s.Key(secrets.AccessTokens))
		assert.NotEqual(t, s.Key(secrets.MediaURLs), s.Key(secrets.AccessTokens))
	}
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestADamagedFileIsNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secrets.json")
	require.NoError(t, os.WriteFile(path, []byte(`{"format": 1}`), 0o600))
	_, err := secrets.File{Path: path}.Ensure()
	assert.ErrorContains(t, err, "not a secrets file")
}

func TestAnEncryptedFileNeedsItsPassphrase(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "secrets.json"), secrets.New().Rotate(time.Now())
	_, err := secrets.File{Path: path}.Ensure()
	require.NoError(t, err)
	require.NoError(t, secrets.File{Path: path, Passphrase: "right"}.Save(want))

	_, err = secrets.File{Path: path}.Ensure()
	require.ErrorContains(t, err, "TIDINGS_SECRETS_PASSPHRASE")
	got, err := secrets.File{Path: path, Passphrase: "right"}.Load()
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAnArmouredFileFromAgeItselfIsRead(t *testing.T) {
	recipient, err := age.NewScryptRecipient("right")
	require.NoError(t, err)
	recipient.SetWorkFactor(2)
	var content bytes.Buffer
	armoured, want := armor.NewWriter(&content), secrets.New()
	encrypted, err := age.Encrypt(armoured, recipient)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "secrets.json")
	require.NoError(t, errors.Join(json.NewEncoder(encrypted).Encode(want), encrypted.Close(), armoured.Close(), os.WriteFile(path, content.Bytes(), 0o600)))

	_, err = secrets.File{Path: path, Passphrase: "wrong"}.Load()
	require.ErrorContains(t, err, "incorrect passphrase")
	got, err := secrets.File{Path: path, Passphrase: "right"}.Load()
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

package secrets_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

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

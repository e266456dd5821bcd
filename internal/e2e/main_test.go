package e2e

import (
	"fmt"
	"log/slog"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/testrig"
)

type vars = testrig.Vars

var install func() (testrig.Binary, error)

func TestMain(m *testing.M) {
	slog.SetLogLoggerLevel(slog.LevelWarn) // As in main.
	dir, err := os.MkdirTemp("", "tidings-bin")
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer os.RemoveAll(dir)
	install = sync.OnceValues(func() (testrig.Binary, error) { return testrig.Install(dir) })
	m.Run()
}

// binary returns what `go install ./cmd/tidings` gives.
func binary(t *testing.T) testrig.Binary {
	t.Helper()
	installed, err := install()
	require.NoError(t, err)
	return installed
}

package bench

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
)

var profiles = flag.String("profiles", "", "a folder in which ManyViewers, Broadcast and Overload leave profiles of the server")

// profile asks a server's admin port for one, such as "profile?seconds=5", if -profiles is given. It returns at once,
// with a channel that is closed when the file has been written.
func profile(b *testing.B, admin, kind, name string) <-chan struct{} {
	saved := make(chan struct{})
	go func() {
		defer close(saved)
		if *profiles != "" {
			assert.NoError(b, download("http://"+admin+"/debug/pprof/"+kind, filepath.Join(*profiles, name+".pprof")))
		}
	}()
	return saved
}

func download(url, path string) error {
	answer, err := http.Get(url) //nolint:gosec,noctx // It is the benchmark's own server, and ends by itself.
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(answer.Body)
	if err != nil || answer.StatusCode != http.StatusOK {
		return cmp.Or(err, fmt.Errorf("%s: %s", answer.Status, content))
	}
	return os.WriteFile(path, content, 0o600)
}

package workload

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// Bare is a process whose net/http handler answers "ok": the least that a request can cost.
type Bare struct {
	PID    int
	client *Client
}

// StartBare builds and starts a Bare that ends with the test.
func StartBare(t testing.TB) *Bare {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bare")
	output, err := exec.Command("go", "build", "-o", path, "tidings/bench/workload/bare").CombinedOutput()
	require.NoError(t, err, "%s", output)

	server := exec.CommandContext(t.Context(), path)
	server.Stderr = t.Output()
	stdout, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	var address string
	_, err = fmt.Fscanln(stdout, &address)
	require.NoError(t, err)
	return &Bare{server.Process.Pid, NewClient("http://" + address)}
}

// Ask is the Action that sends a GET, and expects "ok".
func (b *Bare) Ask(ctx context.Context, _ Arrival) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, b.client.URL, nil)
	if err != nil {
		return err
	}
	answer, err := b.client.send(request)
	if err == nil && string(answer) != "ok" {
		return fmt.Errorf("the bare handler answered %q", answer)
	}
	return err
}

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
	pid, url := startCommand(t, "bare")
	return &Bare{pid, NewClient(url)}
}

// StartBroadcast starts a process that sends the body of each POST to every WebSocket that is open to it.
func StartBroadcast(t testing.TB) (pid int, url string) {
	t.Helper()
	return startCommand(t, "broadcast")
}

func startCommand(t testing.TB, name string) (pid int, url string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	output, err := exec.Command("go", "build", "-o", path, "tidings/bench/workload/"+name).CombinedOutput()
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
	return server.Process.Pid, "http://" + address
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

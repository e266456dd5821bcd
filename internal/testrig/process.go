package testrig

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
)

// Binary is the path of an installed tidings.
type Binary string

// Install runs `go install ./cmd/tidings` into a folder.
func Install(dir string) (Binary, error) {
	install := exec.Command("go", "install", "./cmd/tidings")
	install.Dir, install.Env = stacktest.Root(), append(os.Environ(), "GOBIN="+dir)
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return Binary(filepath.Join(dir, "tidings")), nil
}

// command runs in an empty folder, so that the binary can lean on nothing of the project's.
func (b Binary) command(t testing.TB, args []string) *exec.Cmd {
	command := exec.Command(string(b), args...)
	command.Dir = t.TempDir()
	return command
}

// Run runs a command to its end, and returns what it wrote to standard output and standard error.
func (b Binary) Run(t testing.TB, args ...string) (stdout, stderr string, err error) {
	var out, problems strings.Builder
	command := b.command(t, args)
	command.Stdout, command.Stderr = &out, &problems
	err = command.Run()
	return out.String(), problems.String(), err
}

// Process is a running server.
type Process struct {
	*Endpoint
	command *exec.Cmd
	output  *bufio.Scanner
	wait    func() error
}

// Spawn starts a command that serves, on a free port of loopback, and waits until it does.
func (b Binary) Spawn(t testing.TB, args ...string) *Process {
	t.Helper()
	command := b.command(t, slices.Concat(args[:1], []string{"--listen=127.0.0.1:0"}, args[1:]))
	command.Stderr = t.Output()
	stdout, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	p := &Process{Endpoint: newEndpoint(t), command: command, output: bufio.NewScanner(stdout), wait: sync.OnceValue(command.Wait)}
	t.Cleanup(p.Kill)
	p.URL = p.Printed("Tidings is serving at")
	return p
}

// Printed waits for a line of standard output that holds the label, and returns the rest of it.
func (p *Process) Printed(label string) string {
	p.t.Helper()
	for p.output.Scan() {
		if _, rest, found := strings.Cut(p.output.Text(), label); found {
			return strings.TrimSpace(rest)
		}
	}
	p.t.Fatalf("the process ended without printing %q: %v", label, p.wait())
	return ""
}

// Kill is kill -9.
func (p *Process) Kill() {
	_ = p.command.Process.Kill()
	_ = p.wait()
}

// Stop sends SIGTERM, and returns how the process ended.
func (p *Process) Stop() error {
	p.transport.CloseIdleConnections()
	return errors.Join(p.command.Process.Signal(syscall.SIGTERM), p.wait())
}

package testrig

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/stacktest"
)

// Cluster is a site as `make run-cluster` runs it: separate processes behind nginx.
type Cluster struct {
	Front, Worker *Endpoint
	Gateways      [2]*Endpoint
	// Flags name the site's stores, for running a command on them.
	Flags []string
	port  int
}

// Cluster starts a Cluster on ten ports from port on, or skips the test if it is not to use the
// servers. The flags are those of `tidings serve`.
func (b Binary) Cluster(t testing.TB, port int, flags ...string) *Cluster {
	t.Helper()
	stacktest.Require(t)
	c := &Cluster{Flags: Stores(t), port: port}
	script := exec.Command(filepath.Join(stacktest.Root(), "deploy", "local", "cluster"),
		slices.Concat([]string{string(b), strconv.Itoa(port)}, c.Flags, flags)...)
	script.Stderr = t.Output()
	stdout, err := script.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, script.Start())
	process := &Process{Endpoint: newEndpoint(t), command: script, output: bufio.NewScanner(stdout), wait: sync.OnceValue(script.Wait)}
	t.Cleanup(func() { assert.NoError(t, process.Stop()) })

	c.Front = process.Endpoint
	c.Front.URL, c.Front.transport.ForceAttemptHTTP2 = process.Printed("Tidings is serving at"), true
	c.Front.transport.TLSClientConfig, err = stacktest.TLS().Load()
	require.NoError(t, err)
	direct := func(offset int) *Endpoint {
		e := newEndpoint(t)
		e.URL, e.transport.TLSClientConfig = fmt.Sprint("http://127.0.0.1:", port+offset), c.Front.transport.TLSClientConfig.Clone()
		return e
	}
	c.Gateways, c.Worker = [2]*Endpoint{direct(1), direct(2)}, direct(9)
	return c
}

// Kill is kill -9 for one of the cluster's processes, such as gateway1 or search.
func (c *Cluster) Kill(name string) {
	t := c.Front.t
	t.Helper()
	record, err := os.ReadFile(stacktest.Path(fmt.Sprintf("run/cluster-%d/%s.pid", c.port, name)))
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.Fields(string(record))[0])
	require.NoError(t, err)
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
}

package testrig

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"
)

// Dialogue is a script of the tools folder that runs beside a test, and exchanges lines with it.
type Dialogue struct {
	t     testing.TB
	input io.Writer
	lines *bufio.Scanner
}

// StartTool starts a script, which ends with the test.
func StartTool(t testing.TB, script string, args ...string) *Dialogue {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	node := tool(ctx, t, script, args...)
	node.Stderr = t.Output()
	input, err := node.StdinPipe()
	require.NoError(t, err)
	output, err := node.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() })
	return &Dialogue{t, input, bufio.NewScanner(output)}
}

// Hear returns the next line that the script prints.
func (d *Dialogue) Hear() string {
	d.t.Helper()
	require.True(d.t, d.lines.Scan(), "the script ended")
	return d.lines.Text()
}

// Say gives the script a line.
func (d *Dialogue) Say(line string) {
	d.t.Helper()
	_, err := fmt.Fprintln(d.input, line)
	require.NoError(d.t, err)
}

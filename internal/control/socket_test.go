package control_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/control"
)

func TestATaskReachesTheServerOfADeepFolder(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("deep", 40))
	require.NoError(t, os.Mkdir(dir, 0o700))
	listener, err := control.Listen(dir)
	require.NoError(t, err)
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() {
		control.Serve(t.Context(), listener, func(_ context.Context, task control.Task, report control.Reporter) (string, error) {
			if task.Job != "good" {
				return "", errors.New("no such job")
			}
			report.Stage("counting", 2)(2)
			return "Counted.", nil
		})
	})

	var seen []control.Progress
	summary, err := control.Call(t.Context(), dir, control.Task{Job: "good"}, func(p control.Progress) { seen = append(seen, p) })
	require.NoError(t, err)
	assert.Equal(t, "Counted.", summary)
	assert.Equal(t, []control.Progress{{Stage: "counting", Total: 2}, {Stage: "counting", Done: 2, Total: 2}}, seen)

	_, err = control.Call(t.Context(), dir, control.Task{Job: "bad"}, nil)
	assert.EqualError(t, err, "no such job")
}

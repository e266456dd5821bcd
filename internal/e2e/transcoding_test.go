package e2e

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"tidings/internal/contract"
	"tidings/internal/stacktest"
	"tidings/internal/testrig"
)

// watchedFFmpeg returns the flag for a real FFmpeg that starts with the options, and a way to list its
// runs whose arguments hold a word. Each is a line of process id, folder and arguments.
func watchedFFmpeg(t *testing.T, options string) (flag string, runs func(word string) []string) {
	dir, ffmpeg := t.TempDir(), stacktest.FFmpeg(t)
	script := fmt.Sprintf("#!/bin/sh\necho $$ \"$PWD $*\" >>'%s/runs'\nexec '%s' %s \"$@\"\n", dir, ffmpeg, options)
	syscall.ForkLock.RLock()                                                 // A child that inherited the open file would keep it from being run.
	err := os.WriteFile(filepath.Join(dir, "ffmpeg"), []byte(script), 0o700) //nolint:gosec // It is a program.
	syscall.ForkLock.RUnlock()
	require.NoError(t, err)
	require.NoError(t, os.Symlink(filepath.Join(filepath.Dir(ffmpeg), "ffprobe"), filepath.Join(dir, "ffprobe")))
	return "--media-ffmpeg=" + filepath.Join(dir, "ffmpeg"), func(word string) []string {
		lines := strings.Split(string(contract.Must(os.ReadFile(filepath.Join(dir, "runs")))(t)), "\n")
		return slices.DeleteFunc(lines, func(line string) bool { return !strings.Contains(line, word) })
	}
}

func TestATranscodeReportsProgressAndIsRetriedAfterKill9(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ends a process with its parent")
	}
	const selection = "status progress durationSeconds"
	slow, runs := watchedFFmpeg(t, "-readrate 2")
	serve := append([]string{"serve", "--no-rate-limits"}, testrig.Stores(t)...)
	server := binary(t).Spawn(t, append(serve, slow)...)
	author := server.SignUp("author")
	video := send(t, author, testrig.Convert(t, strings.Fields("-f lavfi -i testsrc2=size=32x32:rate=15 -t 60 -preset ultrafast clip.mp4")...))
	for events := watchMedia(author, video, selection); ; {
		event := events.Next()
		require.Equal(t, "PROCESSING", event.Get("status").Str)
		if event.Get("progress").Num > 0 {
			break
		}
	}

	var pid int
	var folder string
	contract.Must(fmt.Sscan(runs("libx264")[0], &pid, &folder))(t)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(folder)) })
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP)) // So that it cannot end by finishing.
	server.Kill()
	testrig.Until(t, "FFmpeg has ended", func() bool {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		return err != nil || bytes.Contains(status, []byte("(zombie)"))
	})

	events := watchMedia(author.At(binary(t).Spawn(t, append(serve, withFFmpeg(t))...).Endpoint), video, selection)
	event := events.Next()
	for event.Get("status").Str == "PROCESSING" {
		before := event.Get("progress").Num
		event = events.Next()
		assert.Greater(t, event.Get("progress").Num, before)
	}
	assert.JSONEq(t, `{"status": "READY", "progress": 1, "durationSeconds": 60}`, event.Raw)
	assert.Equal(t, "complete", events.End())
}

func TestTheWidestRungIsMadeOnceOnFirstRequest(t *testing.T) {
	t.Parallel()
	flag, runs := watchedFFmpeg(t, "")
	author := testrig.Start(t, flag).SignUp("author")
	photo := author.Upload(testrig.Photo(t, 2000, 50))
	best := readMedia(author, photo, "best(device: {viewportWidth: 1920}) { url width byteSize }").Get("best")
	require.Equal(t, "1920 null", best.Get("width").Raw+" "+best.Get("byteSize").Raw)
	require.Empty(t, runs("1920.jpeg"))

	var files [4]testrig.Response
	var together sync.WaitGroup
	for i := range files {
		together.Go(func() { files[i], _ = author.Send(http.MethodGet, best.Get("url").Str, nil) })
	}
	together.Wait()

	for _, file := range append(files[:], author.Fetch(http.MethodGet, best.Get("url").Str, nil)) {
		assert.Equal(t, 1920, contract.Must(jpeg.DecodeConfig(bytes.NewReader(file.Body)))(t).Width)
	}
	assert.Len(t, runs("1920.jpeg"), 1)
}

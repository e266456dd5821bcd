package ffmpeg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// Input is the name of the file that a Job works on.
	Input = "input"
	// LongestJob is the most time that a caller gives a Job. A folder that is older was left by a crash.
	LongestJob = 4 * time.Hour

	folderPrefix  = "tidings-media-"
	maxComplaints = 16 << 10
)

// Job is a private folder in which FFmpeg reads one file and writes others.
type Job struct {
	*Program
	dir string
	// Complaints are the errors that the last run reported, even if it carried on.
	Complaints string
}

// ErrRefused is FFmpeg's giving up on a file. Other errors are the machine's, and worth another try.
var ErrRefused = errors.New("FFmpeg gave up")

// Start returns a Job on a copy of the file. It must be closed.
func (p *Program) Start(file io.Reader) (*Job, error) {
	p.swept.Do(sweep)
	dir, err := os.MkdirTemp("", folderPrefix)
	if err != nil {
		return nil, err
	}
	job := &Job{Program: p, dir: dir}
	if err := job.Write(Input, file); err != nil {
		return nil, errors.Join(err, job.Close())
	}
	return job, nil
}

// Close removes the folder.
func (j *Job) Close() error { return os.RemoveAll(j.dir) }

// sweep removes the folders that crashed processes have left.
func sweep() {
	folders, _ := filepath.Glob(filepath.Join(os.TempDir(), folderPrefix+"*"))
	for _, folder := range folders {
		if info, err := os.Lstat(folder); err == nil && time.Since(info.ModTime()) > LongestJob {
			_ = os.RemoveAll(folder) // It may be another user's.
		}
	}
}

// Path returns where a file of the Job is.
func (j *Job) Path(name string) string { return filepath.Join(j.dir, name) }

// Write adds a file.
func (j *Job) Write(name string, content io.Reader) error {
	file, err := os.Create(j.Path(name))
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// Read returns a file that is known to be small.
func (j *Job) Read(name string) ([]byte, error) { return os.ReadFile(j.Path(name)) }

// From returns the arguments that read a file of the Job with one demuxer, and let it lead nowhere else.
func From(demuxer, name string) []string {
	return []string{"-protocol_whitelist", "file", "-format_whitelist", demuxer, "-f", demuxer, "-i", "file:" + name}
}

// Run runs FFmpeg. progress, unless it is nil, is told how many seconds have been written.
func (j *Job) Run(ctx context.Context, progress func(seconds float64), args ...[]string) error {
	common := []string{"-nostdin", "-y"}
	if progress != nil {
		common = append(common, "-progress", "pipe:1")
	}
	return j.run(ctx, j.ffmpeg, progressWriter(progress), slices.Concat(common, slices.Concat(args...)))
}

func (j *Job) run(ctx context.Context, program string, out io.Writer, args []string) error {
	var complaints firstBytes
	command := exec.CommandContext(ctx, program, append([]string{"-hide_banner", "-loglevel", "error"}, args...)...)
	// The environment holds the site's passwords, which a decoder of strangers' files is better without.
	command.Dir, command.Env = j.dir, []string{"PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	command.Stdout, command.Stderr, command.WaitDelay = out, &complaints, time.Second
	runtime.LockOSThread() // The child dies with the thread that started it.
	defer runtime.UnlockOSThread()
	err := startConfined(command)
	if err == nil {
		err = command.Wait()
	}
	j.Complaints = complaints.text.String()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !exited, stopped(exit), strings.Contains(j.Complaints, "No space left"):
		return fmt.Errorf("run %s: %w", filepath.Base(program), err)
	default:
		return fmt.Errorf("%w: %s", ErrRefused, j.Complaints)
	}
}

// stopped tells a process that was ended from outside from one that its input made fail or crash.
func stopped(exit *exec.ExitError) bool {
	const afterSignal = 255
	return exit.ExitCode() == afterSignal || strings.Contains(exit.String(), "killed") || strings.Contains(exit.String(), "terminated")
}

// firstBytes keeps the start of what it is given, since a damaged file can draw a complaint for every frame.
type firstBytes struct{ text bytes.Buffer }

func (f *firstBytes) Write(p []byte) (int, error) {
	f.text.Write(p[:min(len(p), maxComplaints-f.text.Len())])
	return len(p), nil
}

// progressWriter reads -progress, which writes whole reports. One that is split is just missed.
type progressWriter func(seconds float64)

func (w progressWriter) Write(report []byte) (int, error) {
	for line := range strings.Lines(string(report)) {
		if text, ok := strings.CutPrefix(line, "out_time_us="); ok && w != nil {
			if micros, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil {
				w(micros / 1e6)
			}
		}
	}
	return len(report), nil
}

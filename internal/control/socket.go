package control

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
)

const (
	socketName = "control.sock"
	// format is the version of the conversation: one request, then a reply for each advance, then the outcome.
	format = 1
	// maxPath is within the length of a socket's path on both Linux and macOS.
	maxPath = 100
)

type request struct {
	Format int  `json:"format"`
	Task   Task `json:"task"`
}

type reply struct {
	Progress *Progress `json:"progress,omitempty"`
	Data     []byte    `json:"data,omitempty"` // The next bytes of a backup.
	Summary  string    `json:"summary,omitempty"`
	Error    string    `json:"error,omitempty"`
}

// Listen opens the socket of a data folder, which the caller has locked. Only its user can connect.
func Listen(dir string) (listener net.Listener, err error) {
	if err := os.Remove(filepath.Join(dir, socketName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	err = withSocketPath(dir, func(path string) error {
		if listener, err = net.Listen("unix", path); err != nil {
			return err
		}
		return os.Chmod(path, 0o600)
	})
	return listener, err
}

// withSocketPath reaches a deep folder through a short link.
func withSocketPath(dir string, use func(path string) error) error {
	if path := filepath.Join(dir, socketName); len(path) <= maxPath {
		return use(path)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	short, err := os.MkdirTemp("/tmp", "tidings")
	if err != nil {
		return err
	}
	defer os.RemoveAll(short)
	link := filepath.Join(short, "data")
	if err := os.Symlink(dir, link); err != nil {
		return err
	}
	return use(filepath.Join(link, socketName))
}

// Serve runs the tasks that arrive until ctx ends, and then closes the listener.
func Serve(ctx context.Context, listener net.Listener, run Runner) {
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	var tasks sync.WaitGroup
	defer tasks.Wait()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		tasks.Go(func() { answer(ctx, conn, run) })
	}
}

func answer(ctx context.Context, conn net.Conn, run Runner) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	var r request
	replies := json.NewEncoder(conn)
	if err := json.NewDecoder(conn).Decode(&r); err != nil || r.Format != format {
		_ = replies.Encode(reply{Error: "the running server is of another release: use its binary, or stop it"})
		return
	}
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel() // The command was interrupted.
	}()
	if r.Task.Backup != nil {
		r.Task.Backup.Output = dataReplies{replies}
	}
	summary, err := run(ctx, r.Task, func(p Progress) { _ = replies.Encode(reply{Progress: &p}) })
	outcome := reply{Summary: summary}
	if err != nil {
		outcome.Error = err.Error()
	}
	_ = replies.Encode(outcome)
}

// Call has the server of a data folder run the task.
func Call(ctx context.Context, dir string, task Task, report Reporter) (string, error) {
	var conn net.Conn
	err := withSocketPath(dir, func(path string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", path)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("another process has %s and does not answer; if it is a command, or a server that is starting, try again after it: %w", dir, err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := json.NewEncoder(conn).Encode(request{Format: format, Task: task}); err != nil {
		return "", err
	}
	for replies := json.NewDecoder(conn); ; {
		var r reply
		switch err := replies.Decode(&r); {
		case err != nil:
			return "", fmt.Errorf("stopped before the work was done; it is safe to run the command again: %w", cmp.Or(ctx.Err(), err))
		case r.Progress != nil:
			report(*r.Progress)
		case r.Data != nil:
			if _, err := task.Backup.Output.Write(r.Data); err != nil {
				return "", err
			}
		case r.Error != "":
			return "", errors.New(r.Error)
		default:
			return r.Summary, nil
		}
	}
}

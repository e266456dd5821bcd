package chaos

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const spareMegabytes = 128

// disk is a small tmpfs in a mount namespace of its own, which a waiting shell holds open.
type disk struct {
	dir    string
	holder int
}

// mountDisk makes one at dir, with a copy of another folder's contents and some room to spare.
func mountDisk(t *testing.T, dir, contents string) (*disk, error) {
	if _, err := exec.LookPath("nsenter"); err != nil {
		return nil, err
	}
	script := fmt.Sprintf(`mount -t tmpfs -o size=$(($(du -sm "$1" | cut -f1) + %d))m tmpfs "$0" && cp -a "$1/." "$0" && echo mounted && read -r _`, spareMegabytes)
	holder := exec.Command("unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, dir, contents)
	var problems strings.Builder
	holder.Stderr = &problems
	input, err := holder.StdinPipe()
	require.NoError(t, err)
	output, err := holder.StdoutPipe()
	require.NoError(t, err)
	if err := holder.Start(); err != nil {
		return nil, err
	}
	if !bufio.NewScanner(output).Scan() {
		err := holder.Wait()
		return nil, fmt.Errorf("%w: %s", err, &problems)
	}
	t.Cleanup(func() {
		_ = input.Close()
		_ = holder.Wait()
	})
	return &disk{dir, holder.Process.Pid}, nil
}

// entry returns what to put before a command, for it to see the disk.
func (d *disk) entry() []string {
	return []string{"nsenter", "--target", strconv.Itoa(d.holder), "--user", "--mount", "--preserve-credentials"}
}

// fill takes every free block, until free is called.
func (d *disk) fill(t *testing.T) (free func()) {
	path := fmt.Sprintf("/proc/%d/root%s/ballast", d.holder, d.dir)
	ballast, err := os.Create(path)
	require.NoError(t, err)
	defer ballast.Close()
	for megabyte := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(megabyte)
	}
	require.ErrorIs(t, err, syscall.ENOSPC)
	return func() { require.NoError(t, os.Remove(path)) }
}

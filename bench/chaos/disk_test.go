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

const diskMegabytes = 128

// disk is a small tmpfs in a mount namespace of its own, which a waiting shell holds open.
type disk struct {
	dir    string
	holder int
}

func mountDisk(t *testing.T, dir string) (*disk, error) {
	if _, err := exec.LookPath("nsenter"); err != nil {
		return nil, err
	}
	script := fmt.Sprintf(`mount -t tmpfs -o size=%dm tmpfs "$0" && echo mounted && read -r _`, diskMegabytes)
	holder := exec.Command("unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script, dir)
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
	require.ErrorIs(t, os.WriteFile(path, make([]byte, (diskMegabytes+1)<<20), 0o600), syscall.ENOSPC)
	return func() { require.NoError(t, os.Remove(path)) }
}

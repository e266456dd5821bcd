package ffmpeg

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const maxMemory = 4 << 30

// startConfined starts a process that ends with this one, gives way to it, and has bounded memory.
func startConfined(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := command.Start(); err != nil {
		return err
	}
	// These fail if it has already ended, or a sandbox forbids them. The limits on pixels still hold.
	_ = unix.Prlimit(command.Process.Pid, unix.RLIMIT_DATA, &unix.Rlimit{Cur: maxMemory, Max: maxMemory}, nil)
	_ = unix.Setpriority(unix.PRIO_PROCESS, command.Process.Pid, 5)
	return nil
}

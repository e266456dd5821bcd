//go:build unix

package remote

import (
	"errors"
	"net"
	"syscall"
)

const canProbe = true

// silent reports, without waiting, whether the peer has neither closed a connection nor sent anything on it.
func silent(conn net.Conn) bool {
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return false
	}
	var outcome error
	err = raw.Control(func(fd uintptr) {
		var one [1]byte
		_, outcome = syscall.Read(int(fd), one[:])
	})
	return err == nil && errors.Is(outcome, syscall.EAGAIN)
}

package redistest

import (
	"io"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Dam passes TCP through to a server, and can hold its answers back without closing anything.
type Dam struct {
	held sync.RWMutex
}

// Dammed returns a single server's site as reached through a new dam.
func (s Site) Dammed(t *testing.T) (Site, *Dam) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	dam := new(Dam)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go dam.pass(client, s.Settings.Addresses[0])
		}
	}()
	return s.Via(listener.Addr().String()), dam
}

// Hold keeps answers back until release is called.
func (d *Dam) Hold() (release func()) {
	d.held.Lock()
	return sync.OnceFunc(d.held.Unlock)
}

func (d *Dam) pass(client net.Conn, server string) {
	defer client.Close()
	upstream, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(upstream, client)
		_ = upstream.Close()
	}()
	for buffer := make([]byte, 4096); err == nil; {
		var n int
		n, err = upstream.Read(buffer)
		d.held.RLock()
		_, _ = client.Write(buffer[:n])
		d.held.RUnlock()
	}
}

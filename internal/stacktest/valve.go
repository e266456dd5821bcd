package stacktest

import (
	"io"
	"net"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Valve passes TCP through to a real server, and can cut it off. So one test can have an outage
// while others go on using that server.
type Valve struct {
	Address string

	mu     sync.Mutex
	shut   bool
	active map[net.Conn]bool
}

// NewValve returns an open Valve to a server on loopback.
func NewValve(t testing.TB, server string) *Valve {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	v := &Valve{Address: listener.Addr().String(), active: map[net.Conn]bool{}}
	t.Cleanup(func() {
		_ = listener.Close()
		v.Shut()
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go v.pass(client, server)
		}
	}()
	return v
}

func (v *Valve) pass(client net.Conn, server string) {
	defer client.Close()
	if !v.admit(client) {
		return
	}
	upstream, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(upstream, client)
		_ = upstream.Close()
	}()
	_, _ = io.Copy(client, upstream)
}

func (v *Valve) admit(client net.Conn) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.active[client] = true
	return !v.shut
}

// Shut drops every connection, and each new one until Open.
func (v *Valve) Shut() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.shut = true
	for conn := range v.active {
		_ = conn.Close()
	}
	clear(v.active)
}

// Open lets connections through again.
func (v *Valve) Open() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.shut = false
}

//go:build !unix

package remote

import "net"

const canProbe = false

func silent(net.Conn) bool { return false }

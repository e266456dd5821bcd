package chaos

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// process is a program that the run has started, and can start again at the same address.
type process struct {
	site    *site
	name    string
	url     string
	command []string

	running *os.Process
	exited  chan struct{}
	failure error // How it exited.
}

var portsTaken atomic.Int64

// freeAddress is below the ports that the system hands out, so that no connection takes it during a restart.
func freeAddress() string {
	for {
		address := fmt.Sprint("127.0.0.1:", 20000+(os.Getpid()*64+int(portsTaken.Add(1)))%6400)
		if listener, err := net.Listen("tcp", address); err == nil && listener.Close() == nil {
			return address
		}
	}
}

func (p *process) launch(t *testing.T) {
	log, err := os.OpenFile(p.site.path(p.name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(t, err)
	defer log.Close()
	command := exec.Command(p.command[0], p.command[1:]...)
	command.Stdout, command.Stderr = log, log
	require.NoError(t, command.Start())
	p.running, p.exited = command.Process, make(chan struct{})
	go func() {
		p.failure = command.Wait()
		close(p.exited)
	}()
}

func (p *process) gone() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *process) ask(path string) error {
	_, err := p.site.get(p.url + path)
	return err
}

func (p *process) start(t *testing.T) {
	p.launch(t)
	p.site.until(t, p.name+" serves", func() error {
		require.False(t, p.gone(), "%s did not start: see %s", p.name, p.site.path(p.name+".log"))
		return p.ask("/healthz")
	})
}

func (p *process) signal(t *testing.T, signal syscall.Signal) {
	require.NoError(t, p.running.Signal(signal), p.name)
}

func (p *process) stop(t *testing.T, signal syscall.Signal) {
	p.signal(t, signal)
	select {
	case <-p.exited:
	case <-time.After(patience):
		t.Fatal(p.name, "does not stop")
	}
	if signal == syscall.SIGTERM {
		require.NoError(t, p.failure, "%s did not stop cleanly", p.name)
	}
}

// end is for cleaning up, in whatever state it is. nginx has to be asked, or its workers stay.
func (p *process) end() {
	if p.running == nil {
		return
	}
	signal := syscall.SIGKILL
	if p.name == "nginx" {
		signal = syscall.SIGTERM
	}
	_ = p.running.Signal(signal)
	<-p.exited
}

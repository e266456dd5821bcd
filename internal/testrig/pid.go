package testrig

// PID returns the process's id, for measuring it.
func (p *Process) PID() int { return p.command.Process.Pid }

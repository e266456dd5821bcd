package workload

import (
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// CPU returns the time that running processes have spent on a processor, in all. It needs Linux.
func CPU(pids ...int) (used time.Duration, err error) {
	for _, pid := range pids {
		// This is the clock that clock_getcpuclockid(3) names. /proc counts only in hundredths of a second.
		var clock unix.Timespec
		if err := unix.ClockGettime(int32(^pid<<3|2), &clock); err != nil {
			return 0, fmt.Errorf("reading the CPU time of process %d: %w", pid, err)
		}
		used += time.Duration(clock.Nano())
	}
	return used, nil
}

// RSS returns the bytes of memory that a running process has resident. It needs Linux.
func RSS(pid int) (int, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	var size, resident int
	_, err = fmt.Sscan(string(statm), &size, &resident)
	return resident * os.Getpagesize(), err
}

// Cost is a run, with the CPU time that some processes used during it.
type Cost struct {
	Result
	CPU time.Duration
}

// PerRequest returns the CPU time for each right answer.
func (c Cost) PerRequest() time.Duration { return c.CPU / time.Duration(max(c.Answered, 1)) }

// Measure returns the Cost of a run to the processes. It fails unless every arrival got a right answer.
func Measure(run func() Result, pids ...int) (Cost, error) {
	before, err := CPU(pids...)
	if err != nil {
		return Cost{}, err
	}
	result := run()
	after, err := CPU(pids...)
	if err != nil {
		return Cost{}, err
	}
	return Cost{result, after - before}, result.Err()
}

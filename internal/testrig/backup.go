package testrig

import "tidings/internal/control"

// TryReporting is Try for a test that acts in the middle of the task, which waits for report.
func (s *Site) TryReporting(task control.Task, report control.Reporter) (string, error) {
	return s.app.Run(s.t.Context(), task, report)
}

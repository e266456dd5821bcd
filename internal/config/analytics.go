package config

import (
	"cmp"
	"errors"
	"time"
)

// Analytics is the settings of the archive of activity.
type Analytics struct {
	Days  int           `placeholder:"N" help:"Archive activity to the blob store, and keep each day's for so many days. Give it to every process of the site (default: no archive)."`
	Delay time.Duration `default:"20s" help:"Longest that an event waits for others to share its file in that archive."`
}

func (a Analytics) check() error {
	if a.Delay > 5*time.Minute { // The queue would soon take a waiting event for lost.
		return errors.New("--analytics-delay must be at most 5m")
	}
	return cmp.Or(atLeast("analytics-days", a.Days, 0), atLeast("analytics-delay", a.Delay, 0))
}

// Package doctor owns the checks of `tidings doctor`, and its report. A check changes nothing and
// takes no lock, so it can run beside a server.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts. A site works in spite of a warning.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warn"
	Failure Verdict = "FAIL"
)

// Finding is what a check saw and, unless all is well, how to mend it.
type Finding struct {
	Verdict       Verdict
	Found, Remedy string
}

// Fine returns a Finding with nothing to mend.
func Fine(found string) Finding { return Finding{OK, found, ""} }

// Warn returns a Finding that is a Warning.
func Warn(found, remedy string) Finding { return Finding{Warning, found, remedy} }

// Fail returns a Finding that is a Failure.
func Fail(cause error, remedy string) Finding { return Finding{Failure, cause.Error(), remedy} }

// Check looks at one thing.
type Check struct {
	Name string
	Run  func(context.Context) Finding
}

// grace is how long a check has to say what it was waiting for, once its time is up.
const grace = time.Second

// Report runs the checks together and prints their findings in order, without the secrets. It returns an
// error if any has failed. It does not wait for one that overstays the timeout.
func Report(ctx context.Context, out io.Writer, checks []Check, timeout time.Duration, secrets []string) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	waiting, giveUp := context.WithTimeout(ctx, timeout+grace)
	defer giveUp()
	results, width := make([]chan Finding, len(checks)), 0
	for i, check := range checks {
		results[i], width = make(chan Finding, 1), max(width, len(check.Name))
		go func() { results[i] <- check.Run(limited) }()
	}
	failures := 0
	for i, check := range checks {
		finding := await(waiting, results[i])
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if finding.Verdict == Failure {
			// Only a failure quotes a driver or a setting.
			finding.Found = strings.ReplaceAll(conceal(finding.Found, secrets), "\n", "; ")
			failures++
		}
		_, _ = fmt.Fprintf(out, "%-4s  %-*s  %s\n", finding.Verdict, width, check.Name, finding.Found)
		if finding.Remedy != "" {
			_, _ = fmt.Fprintf(out, "%-4s  %-*s  → %s\n", "", width, "", finding.Remedy)
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of the %d checks failed", failures, len(checks))
	}
	return nil
}

func await(ctx context.Context, result <-chan Finding) Finding {
	select {
	case finding := <-result:
		return finding
	case <-ctx.Done():
	}
	select {
	case finding := <-result: // It was in time, and an earlier check was not.
		return finding
	default:
		return Finding{Failure, "no answer in time", "See that it is running and can be reached, or allow longer with --timeout."}
	}
}

package control

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Display shows a task's progress as one bar for each stage.
type Display struct {
	out   io.Writer
	stage string
	bar   *progressbar.ProgressBar
}

// NewDisplay returns a Display that writes to out.
func NewDisplay(out io.Writer) *Display { return &Display{out: out} }

// Report is a Reporter.
func (d *Display) Report(p Progress) {
	const unknown = -1
	total := cmp.Or(p.Total, unknown)
	if p.Stage != d.stage {
		d.Close()
		d.stage, d.bar = p.Stage, progressbar.NewOptions(total,
			progressbar.OptionSetWriter(d.out), progressbar.OptionSetDescription(fmt.Sprintf("%-18s", p.Stage)),
			progressbar.OptionShowCount(), progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetWidth(30),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	if p.Total > d.bar.GetMax() {
		d.bar.ChangeMax(p.Total)
	}
	_ = d.bar.Set(p.Done)
}

// Close ends the line of the current bar.
func (d *Display) Close() {
	if d.bar != nil {
		_, _ = fmt.Fprintln(d.out)
		d.stage, d.bar = "", nil
	}
}

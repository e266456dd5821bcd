package bench

import (
	"strings"
	"testing"
	"time"

	"tidings/internal/markup"
)

// BenchmarkMarkup reports the time to parse 10 KB, and how many times longer ten times the text takes.
func BenchmarkMarkup(b *testing.B) {
	for name, unit := range map[string]string{
		"prose": "Lunch with @sam by the river, and then #GoLang until late. Notes are at https://example.org/notes. 今日は晴れです。",
		"hosts": "a.co ", "dots": "a.", "ellipses": "a..", "sigils": "#1@", "schemes": "http://", "brackets": "a.co/(", "domains": "ab.ああああああ",
	} {
		b.Run(name, func(b *testing.B) {
			short := strings.Repeat(unit, 10_000/len(unit))
			long := strings.Repeat(short, 10)
			var shortTime, longTime time.Duration
			for b.Loop() {
				start := time.Now()
				markup.Parse(short)
				middle := time.Now()
				markup.Parse(long)
				shortTime, longTime = shortTime+middle.Sub(start), longTime+time.Since(middle)
			}
			b.ReportMetric(float64(shortTime.Microseconds())/float64(b.N), "µs/10KB")
			b.ReportMetric(float64(longTime)/float64(shortTime), "100KB/10KB")
		})
	}
}

package search

import (
	"strings"
	"time"

	"tidings/internal/fault"
)

// parseDate returns the start and the end of the year, month, day or instant that a filter's folded
// value names. Without an offset it is in UTC.
func parseDate(filter, value string, now time.Time) (start, end time.Time, err error) {
	if ago, ok := map[string]int{"today": 0, "yesterday": 1}[value]; ok {
		start = now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -ago)
		return start, start.AddDate(0, 0, 1), nil
	}
	if start, ok := parseAs(strings.ToUpper(value), time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04"); ok {
		return start, start.Add(time.Millisecond), nil
	}
	dashed := strings.Join(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-/._年月日년월일", r) }), "-")
	dayFirst, dayFits := parseAs(dashed, "2-1-2006", "2-Jan-2006", "2-January-2006", "2Jan2006")
	monthFirst, monthFits := parseAs(dashed, "1-2-2006", "Jan-2-2006", "January-2-2006")
	switch {
	case dayFits && monthFits && !dayFirst.Equal(monthFirst):
		return start, end, fault.Invalid("query", "the date after %s: could be %s or %s: write it as one of those",
			filter, dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
	case dayFits:
		return dayFirst, dayFirst.AddDate(0, 0, 1), nil
	case monthFits:
		return monthFirst, monthFirst.AddDate(0, 0, 1), nil
	}
	if start, ok := parseAs(dashed, "2006-1-2", "20060102", "2006-Jan-2"); ok {
		return start, start.AddDate(0, 0, 1), nil
	}
	if start, ok := parseAs(dashed, "2006-1", "1-2006", "Jan-2006", "January-2006"); ok {
		return start, start.AddDate(0, 1, 0), nil
	}
	if start, ok := parseAs(dashed, "2006"); ok {
		return start, start.AddDate(1, 0, 0), nil
	}
	return start, end, fault.Invalid("query", "%s: is not followed by a date: write it as %[1]s:2026-12-31", filter)
}

func parseAs(value string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if parsed, err := time.Parse(layout, value); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

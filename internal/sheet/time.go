package sheet

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The errors of Time, each worded to follow the cell.
var (
	ErrAmbiguousDate = errors.New("can be read as more than one date, since day, month and year come in different orders: write it as YYYY-MM-DD")
	ErrNoDate        = errors.New("is not a date: write it as YYYY-MM-DD, with a time if you like")
)

var (
	serial  = regexp.MustCompile(`^\d{5}([.,]\d+)?$`)
	clocked = regexp.MustCompile(`^(.+?)(?:T|,? +(?:AT +)?)(\d{1,2}:\d\d.*)$`)
	weekday = regexp.MustCompile(`^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*`)
	// datePart leaves out the endings of 2nd and of a month's name.
	datePart = regexp.MustCompile(`(\d+)(?:ST|ND|RD|TH)?|([A-Z]{1,3})[A-Z]*`)
	dotted   = regexp.MustCompile(`^\d\d?\. ?\d\d?\. ?\d+$`)
)

// Time reads a date, with or without a time of day. Without a zone it is in UTC.
func Time(cell string) (time.Time, error) {
	date, clock := strings.ToUpper(strings.Join(strings.Fields(cell), " ")), "0:00"
	if serial.MatchString(date) { // A cell that has lost its format shows the days since this one.
		days, _ := strconv.ParseFloat(strings.Replace(date, ",", ".", 1), 64)
		return time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC).Add(time.Duration(days * float64(24*time.Hour))).Round(time.Second), nil
	}
	if parts := clocked.FindStringSubmatch(date); parts != nil {
		date, clock = parts[1], parts[2]
	}
	days := readings(date)
	if len(days) > 1 {
		return time.Time{}, ErrAmbiguousDate
	}
	clock = strings.NewReplacer("UTC+", "+", "UTC-", "-", "GMT+", "+", "GMT-", "-", "UTC", "Z", "GMT", "Z").Replace(strings.ReplaceAll(clock, " ", ""))
	for _, day := range days {
		for _, layout := range []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07"} {
				if t, err := time.Parse(time.DateOnly+" "+layout+zone, day+" "+clock); err == nil {
					return t.UTC(), nil
				}
			}
		}
	}
	return time.Time{}, ErrNoDate
}

// readings returns each day that a date could mean.
func readings(date string) (days []string) {
	layouts := []string{
		"2006 1 2", "20060102", "2 1 2006", "1 2 2006", "2 1 06", "1 2 06", "06 1 2",
		"2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06",
	}
	if dotted.MatchString(date) { // Wherever dots are used, the day comes first.
		layouts = []string{"2 1 2006", "2 1 06"}
	}
	var parts []string
	for _, part := range datePart.FindAllStringSubmatch(weekday.ReplaceAllString(date, ""), 4) {
		parts = append(parts, part[1]+part[2])
	}
	for _, layout := range layouts {
		if t, err := time.Parse(layout, strings.Join(parts, " ")); err == nil && !slices.Contains(days, t.Format(time.DateOnly)) {
			days = append(days, t.Format(time.DateOnly))
		}
	}
	return days
}

package analytics

import (
	"context"
	"time"
)

const (
	// root is apart from the folders that media is served from.
	root = "analytics/"
	// firstYear is that of the first archive that there can be.
	firstYear = 2026
)

func dayFolder(day time.Time) string { return root + day.Format("2006/01/02/") }

// oldestDay returns the start of the first day that is kept, or the zero time if the archive is off.
func (a *Archive) oldestDay() time.Time {
	if a.deps.Days == 0 {
		return time.Time{}
	}
	return a.deps.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -a.deps.Days)
}

// Sweep removes the days that have expired. It does so once a day, and one call at a time.
func (a *Archive) Sweep(ctx context.Context) error {
	oldest := a.oldestDay()
	if !oldest.After(a.swept) {
		return nil
	}
	for _, folder := range foldersBefore(oldest) {
		if err := a.deps.Blobs.DeletePrefix(ctx, folder); err != nil {
			return err
		}
	}
	a.swept = oldest
	return nil
}

// foldersBefore covers every earlier day with the fewest folders, so that nothing has to be listed.
func foldersBefore(end time.Time) (folders []string) {
	for day := time.Date(firstYear, time.January, 1, 0, 0, 0, 0, time.UTC); day.Before(end); {
		switch {
		case day.Year() < end.Year():
			folders, day = append(folders, root+day.Format("2006/")), day.AddDate(1, 0, 0)
		case day.Month() < end.Month():
			folders, day = append(folders, root+day.Format("2006/01/")), day.AddDate(0, 1, 0)
		default:
			folders, day = append(folders, dayFolder(day)), day.AddDate(0, 0, 1)
		}
	}
	return folders
}

package sheet_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"tidings/internal/sheet"
)

func TestRowsAreReadHoweverTheyWereSaved(t *testing.T) {
	want := []sheet.Row{{Number: 1, Cells: []string{"a", "", "b"}}, {Number: 3, Cells: []string{"c, d", "e", "f"}}}
	for _, file := range []string{
		"a,,b\n\n\"c, d\",e,f\n",
		"\ufeffa;;b\r\n;;\r\nc, d;e;f",
		"\"a\"\t\t\"b\"\r\t\t\rc, d\te\tf\r",
		"\ufeffsep=|\r\na||b\r\n \r\nc, d|e|f\r\n\r\n",
		" a ,\u00a0, b\u200b\n\"\",\"\"\n \"c, d\", \"e\", f",
	} {
		assert.Equal(t, want, slices.Collect(sheet.Rows(file)), "%q", file)
	}
}

func TestQuotesSpanLinesOnlyIfTheyClose(t *testing.T) {
	assert.Equal(t, []sheet.Row{
		{Number: 1, Cells: []string{"a", "two\nlines"}}, {Number: 2, Cells: []string{"b", "open"}},
		{Number: 3, Cells: []string{"c", "d"}}, {Number: 4, Cells: []string{"e", `f"g`}},
	}, slices.Collect(sheet.Rows("a,\"two\r\nlines\"\nb,\"open\nc,d\ne,\"f\"\"g\"")))
}

func TestDates(t *testing.T) {
	day := time.Date(2031, time.September, 23, 0, 0, 0, 0, time.UTC)
	for want, cells := range map[time.Time][]string{
		day: {
			"2031-09-23", "2031/9/23", "20310923", "23/09/2031", "9/23/2031", "9/23/31", "23.09.2031", "23. 9. 31", "23-Sep-31", "23rd Sept 2031",
			"Tuesday, September 23, 2031", "2031年9月23日", "48114", "9/23/2031 12:00 AM",
		},
		day.Add(18 * time.Hour): {
			"2031-09-23T18:00:00.000Z", "2031-09-23 20:00:00+02:00", "2031-09-23 13:00:00 -0500", "2031-09-23 18:00 UTC",
			"9/23/2031 6:00:00\u202fpm", "Sep 23, 2031 at 6:00 PM", "Tue, 23 Sep 2031 18:00:00 GMT", "48114,75",
		},
		day.AddDate(0, 0, -14): {"9/9/2031"},
		day.AddDate(0, 0, -21): {"02.09.2031"},
	} {
		for _, cell := range cells {
			got, err := sheet.Time(cell)
			assert.NoError(t, err, cell)
			assert.Equal(t, want, got, cell)
		}
	}
	for want, cells := range map[error][]string{
		sheet.ErrAmbiguousDate: {"01/02/2031", "1-2-2031 10:00", "31/01/30"},
		sheet.ErrNoDate:        {"", "soon", "2031", "2031-02-30", "23 Sep", "2031-09-23 25:00", "2031-09-23 10:00 EST", "########"},
	} {
		for _, cell := range cells {
			_, err := sheet.Time(cell)
			assert.ErrorIs(t, err, want, cell)
		}
	}
}

func TestProtectedTextComesBack(t *testing.T) {
	for _, text := range []string{"007", "1e5", "TRUE", "March1", "=1+1", "@sam", "-1", "'quoted"} {
		assert.Equal(t, "'"+text, sheet.Protect(text))
		assert.Equal(t, text, sheet.Text(sheet.Protect(text)))
	}
	assert.Equal(t, "sam_1", sheet.Protect("sam_1"))
}

func TestAQuotedRowAllocatesNoBufferOfItsOwn(t *testing.T) {
	const rows = 10_000
	file := "sep=,\n" + strings.Repeat("\"\"\n", rows)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	assert.Empty(t, slices.Collect(sheet.Rows(file)))
	runtime.ReadMemStats(&after)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(rows<<10))
}

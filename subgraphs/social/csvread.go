package social

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"tidings/internal/fault"
	"tidings/internal/sheet"
	"tidings/internal/text"
)

// The names of columns, best first, in lower case and with only their letters. Mastodon's is "Account address".
var (
	handleNames  = []string{"handle", "accountaddress", "username", "screenname", "acct", "account", "accountname", "user", "handles", "usernames", "accounts"}
	repostsNames = []string{"repostsonly", "onlyreposts"}
	untilNames   = []string{"until", "muteduntil", "muteuntil", "expires", "expiresat", "expiry", "end", "ends", "enddate"}
)

const (
	// maxTitles bounds the rows above a header.
	maxTitles = 20
	// maxShown bounds how much of a cell a result repeats.
	maxShown = 100
)

var (
	notLetter = regexp.MustCompile(`[^a-z]+`)
	// address matches sam@example.org and https://example.org/@sam.
	address = regexp.MustCompile(`^(?:(?:acct:)?([^@/\s]+)@([^@/\s]+)|https?://([^/\s]+)/(?:@|users/)([^/\s]+)/?)$`)
	// mangled matches what spreadsheets make of handles such as 123456789012 and mar1.
	mangled = regexp.MustCompile(`^\d[\d.,/ ]*(E\+\d+)?$|^\d+-\pL{3}$|^\pL{3}-\d+$`)
)

// entry is what a row asks for. If it cannot be tried, its result already has an outcome.
type entry struct {
	result ImportedRow
	handle string // As text.HandleKey has it.
	mute   MuteOptions
}

// columns is where a file has what. One that it lacks is -1.
type columns struct {
	header                     sheet.Row // Zero for a file that has none, whose columns are in the order of an export's.
	handle, repostsOnly, until int
}

// readEntries returns what the rows of a file ask for, from a line on.
func readEntries(kind Edges, file, host string, fromLine int) (iter.Seq[entry], error) {
	if strings.ContainsRune(file, 0) {
		return nil, fault.Invalid("csv", "csv holds NUL characters, so it is a workbook or UTF-16 that was not decoded: save it as CSV UTF-8")
	}
	if strings.TrimSpace(strings.TrimPrefix(file, "\ufeff")) == "" {
		return nil, fault.Invalid("csv", "csv is empty")
	}
	rows := sheet.Rows(file)
	c := findColumns(rows)
	if kind != Mutes {
		c.repostsOnly, c.until = -1, -1
	}
	return func(yield func(entry) bool) {
		for row := range rows {
			if row.Number >= fromLine && !c.heading(row) && !yield(c.read(row, host)) {
				return
			}
		}
	}, nil
}

func findColumns(rows iter.Seq[sheet.Row]) columns {
	found, rank := columns{repostsOnly: 1, until: 2}, len(handleNames)
	titles, entries := 0, 0
	for row := range rows {
		names := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			if !strings.ContainsAny(cell, "@'0123456789") { // @user and user1 are accounts.
				names[i] = notLetter.ReplaceAllString(strings.ToLower(cell), "")
			}
		}
		// A title such as "Accounts" gives way to a better name just below it.
		if handle := column(names, handleNames[:rank]); handle >= 0 {
			found, rank = columns{row, handle, column(names, repostsNames), column(names, untilNames)}, slices.Index(handleNames, names[handle])
			continue
		}
		if likeEntry(row) {
			entries++
		}
		if titles++; found.header.Number > 0 || titles > maxTitles || entries > 1 {
			break
		}
	}
	return found
}

func column(names, wanted []string) int {
	for _, name := range wanted {
		if at := slices.Index(names, name); at >= 0 {
			return at
		}
	}
	return -1
}

func handleIn(cell string) string { return text.Handle(sheet.Text(cell)) }

func isHandle(s string) bool {
	return s != "" && len(s) <= text.MaxHandle && !strings.ContainsFunc(s, func(r rune) bool { return !text.InHandle(r) })
}

// likeEntry reports a row that could as well be from a file without a header as be a title.
func likeEntry(row sheet.Row) bool {
	account := handleIn(row.Cell(0))
	_, flag := sheet.Flag(row.Cell(1))
	return flag && (isHandle(account) || address.MatchString(account))
}

// heading reports a title, the header, or a repeat of it where two files were joined.
func (c columns) heading(row sheet.Row) bool {
	return row.Number == c.header.Number || row.Number < c.header.Number && !likeEntry(row) ||
		len(row.Cells) > 1 && slices.Equal(row.Cells, c.header.Cells)
}

// stray reports whether a row has cells that no column accounts for, and that cast doubt on those that are read.
func (c columns) stray(row sheet.Row) bool {
	headed, read := c.header.Number > 0, max(c.handle, c.repostsOnly, c.until)
	return slices.ContainsFunc(row.Cells[min(max(len(c.header.Cells), read+1), len(row.Cells)):], func(cell string) bool {
		_, flag := sheet.Flag(cell)
		return headed && read > 0 && cell != "" || !flag && isHandle(handleIn(cell))
	})
}

func (c columns) read(row sheet.Row, host string) entry {
	typed := row.Cell(c.handle)
	e := entry{result: ImportedRow{Line: row.Number, Text: text.Label(typed, maxShown)}}
	unreadable := func(format string, args ...any) entry {
		e.result.Outcome, e.result.Message = Unreadable, fmt.Sprintf(format, args...)
		return e
	}
	handle, server := handleIn(typed), ""
	if parts := address.FindStringSubmatch(handle); parts != nil {
		handle, server = cmp.Or(parts[1], parts[4]), cmp.Or(parts[2], parts[3])
	}
	switch {
	case row.Number < c.header.Number:
		e.result.Text = text.Label(row.Cell(0), maxShown)
		return unreadable("this was taken for a title, since line %d is a header: if that line is an account, put @ before it", c.header.Number)
	case c.stray(row):
		return unreadable(`cannot tell which cell is the account: give every column a name, such as "handle", and quote any cell that holds a separator`)
	case server != "" && !strings.EqualFold(server, host):
		e.result.Outcome, e.result.Message = OtherServer, "this address is at another server, and only this site's accounts can be imported"
		return e
	case handle == "":
		return unreadable("column %d has no handle", c.handle+1)
	case !isHandle(handle) && mangled.MatchString(handle):
		return unreadable("a spreadsheet seems to have made a number or a date of this handle: type it again after an apostrophe, as in '007")
	case !isHandle(handle):
		return unreadable("this is not a handle, which has up to %d of A-Z, a-z, 0-9 and _", text.MaxHandle)
	}
	var ok bool
	if e.mute.RepostsOnly, ok = sheet.Flag(row.Cell(c.repostsOnly)); !ok {
		return unreadable(`"reposts only" is %q: write yes or no`, text.Label(row.Cell(c.repostsOnly), maxShown))
	}
	if cell := sheet.Text(row.Cell(c.until)); !slices.Contains([]string{"", "-", "never", "forever", "null", "none", "n/a", "na"}, strings.ToLower(cell)) {
		until, err := sheet.Time(cell)
		if err != nil {
			return unreadable("%q %v", text.Label(cell, maxShown), err)
		}
		e.mute.Until = &until
	}
	e.handle = text.HandleKey(handle)
	return e
}

// Package sheet owns reading rows, and the values in their cells, from CSV as spreadsheets save it.
package sheet

import (
	"bufio"
	"encoding/csv"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// separators are in order of precedence: the later ones also turn up inside cells.
	separators = "\t;|,"
	// sampledRows are what a separator is chosen by.
	sampledRows = 50
)

// Row is a row that has something in it.
type Row struct {
	// Number is the one that Excel shows. An empty row counts, a cell of several lines counts once, and a sep= line does not.
	Number int
	Cells  []string // Without quotes and padding.
}

// Cell returns the cell in a column, or "" if the row has no such column.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

var declared = regexp.MustCompile(`^(?i)"?sep=([\t;|,:])"?[\t;|, ]*\n`)

// Rows returns the rows of a file. One with a stray quote ends with its line, so it spoils no other.
func Rows(file string) iter.Seq[Row] {
	file = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(file, "\ufeff"))
	if line := declared.FindStringSubmatch(file); line != nil {
		return split(file[len(line[0]):], rune(line[1][0]))
	}
	best, most := ',', 0
	for _, separator := range separators {
		divided, sampled := 0, 0
		for row := range split(file, separator) {
			if len(row.Cells) > 1 {
				divided++
			}
			if sampled++; sampled == sampledRows {
				break
			}
		}
		if divided > most {
			best, most = separator, divided
		}
	}
	return split(file, best)
}

func split(file string, separator rune) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		buffer := bufio.NewReader(nil)
		for number, rest := 1, file; rest != ""; number++ {
			var cells []string
			cells, rest = record(rest, separator, buffer)
			for i, cell := range cells {
				cells[i] = strings.TrimFunc(cell, padding)
			}
			if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) && !yield(Row{number, cells}) {
				return
			}
		}
	}
}

// record reads the first row of a file. Without the buffer, each quoted row would allocate one.
func record(file string, separator rune, buffer *bufio.Reader) (cells []string, rest string) {
	line, rest, _ := strings.Cut(file, "\n")
	if strings.Contains(line, `"`) {
		buffer.Reset(strings.NewReader(file))
		reader := csv.NewReader(buffer)
		reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
		if cells, err := reader.Read(); err == nil {
			return cells, file[reader.InputOffset():]
		}
	}
	return strings.Split(line, string(separator)), rest
}

func padding(r rune) bool { return r == '"' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

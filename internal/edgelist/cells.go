package edgelist

import (
	"strings"
	"unicode"
)

// separators are in order of precedence: the later ones also turn up inside numbers and names.
const separators = "\t;, "

// failedFormulas are what a spreadsheet saves in place of a number. They only look like comments.
const failedFormulas = "#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL! #SPILL! #ERROR!"

// split returns the cells of a row, without quotes, padding or empty ones at the end. closed is
// false if the row ends inside quotes.
func split(row string, separator byte) (cells []string, closed bool) {
	for row != "" {
		row = strings.TrimLeft(row, " ")
		quoted := 0
		for strings.HasPrefix(row[quoted:], `"`) { // A doubled quote reopens the cell.
			length := strings.IndexByte(row[quoted+1:], '"')
			if length < 0 {
				return cells, false
			}
			quoted += length + 2
		}
		tail, rest, _ := strings.Cut(row[quoted:], string(separator))
		cells = append(cells, strings.TrimFunc(row[:quoted+len(tail)], padding))
		row = rest
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells, true
}

func padding(r rune) bool { return r == '"' || unicode.IsSpace(r) }

func blank(row string) bool {
	return !strings.ContainsFunc(row, func(r rune) bool { return !padding(r) && r != ',' && r != ';' })
}

// comment returns the text of a row that is a comment, which a spreadsheet may have quoted.
func comment(row string) (string, bool) {
	row = strings.TrimLeftFunc(row, padding)
	for failure := range strings.FieldsSeq(failedFormulas) {
		if strings.HasPrefix(row, failure) {
			return "", false
		}
	}
	for _, marker := range []string{"#", "%", "//"} {
		if text, found := strings.CutPrefix(row, marker); found {
			return strings.TrimSpace(text), true
		}
	}
	return "", false
}

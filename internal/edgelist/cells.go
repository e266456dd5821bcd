package edgelist

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// separators are in order of precedence: the later ones also turn up inside numbers and names.
const separators = "\t;, "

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
	for _, marker := range []string{"#", "%", "//"} {
		if text, found := strings.CutPrefix(row, marker); found {
			return strings.TrimSpace(text), true
		}
	}
	return "", false
}

func digits(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }

// numeric reports whether a cell is one number in anyone's notation, such as -7, 1,5 or 1 234.
func numeric(cell string) bool {
	for i, group := range strings.Fields(strings.TrimLeft(cell, "+-")) {
		if !digits(group[:1]) || strings.Trim(group, "0123456789.,'’eE+") != "" || i > 0 && len(group) != 3 {
			return false
		}
	}
	return strings.ContainsAny(cell, "0123456789")
}

// node reads a node's number. Spreadsheets write 7 as 007 or 7.0, but 7.000 may be seven thousand.
func node(cell string) (uint64, error) {
	whole, fraction, _ := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
	number, err := strconv.ParseUint(whole, 10, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%.40q is too large for a node number", cell)
	case err == nil && len(fraction) == 3 && digits(fraction):
		return 0, fmt.Errorf("%q is ambiguous: write node numbers without decimals or thousands separators", cell)
	case err != nil || strings.Trim(fraction, "0") != "":
		return 0, fmt.Errorf("%.40q is not a node number: write a whole number from 0 up, in digits only", cell)
	}
	return number, nil
}

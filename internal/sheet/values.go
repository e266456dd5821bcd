package sheet

import (
	"regexp"
	"strings"
)

// Flag reads yes or no, in the words that people and the commonest languages of spreadsheets use. An empty cell is no.
func Flag(cell string) (value, ok bool) {
	switch strings.ToLower(cell) {
	case "true", "t", "yes", "y", "1", "1.0", "on", "x", "✓", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar", "истина", "ja", "oui", "sí":
		return true, true
	case "", "false", "f", "no", "n", "0", "0.0", "off", "falsch", "faux", "falso", "onwaar", "ложь", "nein", "non":
		return false, true
	}
	return false, false
}

// converted matches what a spreadsheet would run as a formula, or might turn into a number, a date or a truth value.
var converted = regexp.MustCompile(`(?i)^[\d=+@'\s-]|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\d+$`)

// Protect returns the cell in which a text outlasts being opened and saved: where it must, behind an apostrophe.
func Protect(text string) string {
	if _, flag := Flag(text); flag && text != "" || converted.MatchString(text) {
		return "'" + text
	}
	return text
}

// Text undoes Protect, and the other way to keep a cell as text: ="007".
func Text(cell string) string {
	if text, found := strings.CutPrefix(cell, `="`); found {
		return strings.TrimSuffix(text, `"`)
	}
	return strings.TrimPrefix(cell, "'")
}

// Package text owns the checks that all of users' text goes through, and the form of a handle.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"tidings/internal/fault"
)

// Limit bounds a piece of text. A character is what a reader sees as one, a grapheme cluster; the
// byte bound is there because one of those can be any length.
type Limit struct {
	Characters, Bytes int
}

// Check refuses text in the named field that is too long or cannot be shown.
func (l Limit) Check(field, value string) error {
	if len(value) > l.Bytes {
		return fault.In(field, fault.LimitExceeded, "%s is %d bytes long, and the limit is %d", field, len(value), l.Bytes)
	}
	if !utf8.ValidString(value) || strings.ContainsFunc(value, control) {
		return fault.Invalid(field, "%s holds a control character, or is not UTF-8", field)
	}
	if n := uniseg.GraphemeClusterCount(value); n > l.Characters {
		return fault.In(field, fault.LimitExceeded, "%s is %d characters long, and the limit is %d", field, n, l.Characters)
	}
	return nil
}

// control matches the ASCII controls other than white space, which no keyboard types and some
// stores cut text short at.
func control(r rune) bool { return r < ' ' && !unicode.IsSpace(r) }

// MaxHandle is the length of the longest handle.
const MaxHandle = 30

// Handle returns a handle as typed, less surrounding space, a leading @ and full-width forms.
func Handle(typed string) string {
	return strings.TrimPrefix(strings.TrimSpace(norm.NFKC.String(typed)), "@")
}

// HandleKey returns the form under which all spellings of a handle are one.
func HandleKey(typed string) string { return strings.ToLower(Handle(typed)) }

// Caseless returns the form under which all letter cases and Unicode forms of a text are one.
func Caseless(s string) string { return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(s))) }

// Label makes one line of at most that many code points out of text that nobody can be asked to mend.
func Label(s string, most int) string {
	runes := []rune(strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	return string(runes[:min(len(runes), most)])
}

// InHandle reports whether a handle may hold r. Handles are ASCII so that none can pass for another.
func InHandle(r rune) bool {
	return r == '_' || r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

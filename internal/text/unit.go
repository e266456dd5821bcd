package text

import (
	"unicode/utf16"
	"unicode/utf8"
)

// Unit is what an offset in a text counts.
type Unit string

// The values of the OffsetUnit enum.
const (
	UTF8       Unit = "UTF8"
	UTF16      Unit = "UTF16"
	CodePoints Unit = "CODE_POINT"
)

// Ruler returns a function that turns offsets in the bytes of s into this unit. They must come in
// ascending order.
func (u Unit) Ruler(s string) func(offset int) int {
	read, length := 0, 0
	return func(offset int) int {
		read, length = offset, length+u.length(s[read:offset])
		return length
	}
}

func (u Unit) length(s string) (n int) {
	switch u {
	case UTF8:
		return len(s)
	case CodePoints:
		return utf8.RuneCountInString(s)
	default:
		for _, r := range s {
			n += utf16.RuneLen(r)
		}
		return n
	}
}
